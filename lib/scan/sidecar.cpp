#include "scan/sidecar.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/utf8.hpp"

namespace zero::scan {
namespace {

constexpr size_t max_reply_size = 64 * KiB;
constexpr size_t max_fault_cells = 200;

}  // namespace

Sidecar::Sidecar(os::Program command, CircuitBreaker breaker, const mask::Masker& masker, Duration timeout)
    : command_(std::move(command)), breaker_(std::move(breaker)), masker_(masker), timeout_(timeout) {}

double Sidecar::classify(std::string_view text) {
  breaker_.require_closed(os::now());
  if (!process_) start();
  const std::string id = std::to_string(++requests_);
  process_->send(json::dump({{"id", id}, {"op", "scan-page-content"}, {"text", text}}) + '\n');
  return score_in(await_reply(id));
}

void Sidecar::start() {
  try {
    process_.emplace(command_, max_reply_size);
  } catch (const Error& error) {
    fail(error.what());
  }
}

/// One that is late is left running, since it may be loading its model; its reply will match no request.
Json Sidecar::await_reply(const std::string& id) {
  const os::Deadline deadline = os::Deadline::after(timeout_);
  while (const std::optional<std::string> line = next_line(deadline)) {
    Json reply = json::parse_or_null(*line);
    if (json::text(reply, "id") == id) return reply;
    if (json::text(reply, "id").empty() && !trim(*line).empty())
      count_failure("it printed a line that is not a reply");
  }
  fail(process_->has_ended() ? cause_of_death() : "it gave no answer in " + format_duration(timeout_));
}

std::optional<std::string> Sidecar::next_line(os::Deadline deadline) {
  try {
    return deadline.passed() ? std::nullopt : process_->await_line(deadline);
  } catch (const Error&) {
    process_.reset();
    fail(concat("it printed a line of over ", max_reply_size / KiB, " KiB"));
  }
}

std::string Sidecar::cause_of_death() {
  const Strings errors = split(masker_.mask(process_->last_errors()), "\r\n");
  const int status = process_->finish();
  process_.reset();
  return concat("it ended with status ", status, errors.empty() ? "" : ": " + errors.back());
}

double Sidecar::score_in(const Json& reply) {
  if (!json::flag(reply, "ok")) fail("it answered with an error: " + json::text(reply, "error"));
  const Json& verdict = json::member(reply, "verdict");
  // Such a reply has a score of 0, which must not pass for "safe".
  if (json::flag(json::member(verdict, "meta"), "degraded")) fail("its model is not working");
  const Json& confidence = json::member(verdict, "confidence");
  if (!confidence.is_number() || confidence < 0 || confidence > 1) fail("it gave no confidence from 0 to 1");
  return confidence;
}

std::string Sidecar::count_failure(std::string_view reason) {
  std::string shown = utf8::one_line(masker_.mask(reason), max_fault_cells);
  breaker_.count_failure(os::now(), shown);
  try {
    breaker_.require_closed(os::now());
  } catch (const Error&) {
    process_.reset();
    throw;
  }
  return shown;
}

void Sidecar::fail(std::string_view reason) {
  throw Error(count_failure(reason));
}

}  // namespace zero::scan
