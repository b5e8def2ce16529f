#include "map/waiting.hpp"

#include <nlohmann/json.hpp>

#include "approval/store.hpp"
#include "session/progress.hpp"
#include "session/store.hpp"

namespace zero::map {
namespace {

/// Nothing if the run has come to any end but success, or its session is gone.
std::optional<child::RunSummary> result_after_waiting(const session::Store& sessions, const std::string& id) {
  using State = approval::Request::State;
  child::RunSummary result{.exit = Exit::waiting, .session_id = id};
  // An approved spec is carried out in a session of its own.
  for (std::string session = id;;) {
    const bool is_running = sessions.is_running(session);
    const std::optional<approval::Request> request = approval::request_of(sessions, session);
    const session::Progress progress = session::Progress::of(sessions.directory_of(session), 0);
    result.tokens += progress.tokens;
    result.cost = known_sum(result.cost, progress.cost);
    if (is_running || (request && request->state == State::pending)) {
      result.reason =
          is_running || !progress.end ? "its session is running" : json::text(*progress.end, "reason");
      return result;
    }
    if (request && request->state != State::approved) return std::nullopt;
    if (request && !request->implementation.empty()) {
      session = request->implementation;
      continue;
    }
    if (progress.exit != Exit::done) return std::nullopt;
    result.exit = Exit::done;
    result.answer = progress.answer.value_or("");
    return result;
  }
}

}  // namespace

std::optional<child::RunSummary> WaitingRuns::take(std::string_view record) {
  for (const std::string& id : store_.waiting_sessions(record)) {
    if (!session::is_valid_id(id) || !taken_sessions_.insert(id).second) continue;
    if (auto result = result_after_waiting(session::Store(data_directory_), id)) return result;
  }
  return std::nullopt;
}

}  // namespace zero::map
