#include "chat/history.hpp"

#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"
#include "session/message_json.hpp"
#include "session/store.hpp"

namespace zero::chat {
namespace {

constexpr size_t max_recent_sessions = 9;

}  // namespace

void UsageMeters::add(const Tokens& request, std::optional<Money> its_cost) {
  context = request.total();
  tokens += request.total();
  cost = known_sum(cost, its_cost);
}

std::vector<Exchange> exchanges_of(const config::Directories& directories, const std::string& session) {
  std::vector<Exchange> exchanges;
  std::optional<int64_t> before_run;
  session::read_live_records(
      session::Store(directories.data).directory_of(session), [&](const session::Record& record) {
        if (record.type == "run_start") before_run = record.sequence - 1;
        const std::string& text = json::text(record.payload, "content");
        if (record.type != "message" || text.empty() || session::is_aside(record.payload)) return;
        if (json::text(record.payload, "role") == "user") {
          exchanges.push_back({text, "", record.created_at,
                               std::exchange(before_run, std::nullopt).value_or(record.sequence - 1)});
        } else if (!exchanges.empty()) {
          exchanges.back().answer = text;
        }
      });
  return exchanges;
}

/// A rewind empties the context window, but doesn't reduce the spend.
UsageMeters meters_of(const config::Directories& directories, const std::string& session) {
  const Path directory = session::Store(directories.data).directory_of(session);
  UsageMeters spent;
  UsageMeters live;
  const auto adding_to = [](UsageMeters& meters) {
    return [&meters](const session::Record& record) {
      if (record.type == "provider_usage") meters.add(tokens_in(record.payload), cost_in(record.payload));
    };
  };
  session::RecordReader(directory).read(adding_to(spent));
  session::read_live_records(directory, adding_to(live));
  spent.context = live.context;
  return spent;
}

std::vector<session::Summary> recent_sessions(const config::Directories& directories, const Path& workspace) {
  std::vector<session::Summary> sessions = session::Store(directories.data).list();
  std::erase_if(sessions, [&](const session::Summary& session) {
    return !session.is_in(workspace) || session.kind == "child" || !session.job.empty();
  });
  sessions.resize(std::min(sessions.size(), max_recent_sessions));
  return sessions;
}

Strings earlier_messages(const config::Directories& directories, const Path& workspace, os::Time until) {
  const std::vector<session::Summary> sessions = recent_sessions(directories, workspace);
  Strings messages;
  for (auto session = sessions.rbegin(); session != sessions.rend(); ++session) {
    for (Exchange& exchange : exchanges_of(directories, session->id)) {
      if (os::parse_rfc3339(exchange.sent_at) < until) messages.push_back(std::move(exchange.message));
    }
  }
  return messages;
}

}  // namespace zero::chat
