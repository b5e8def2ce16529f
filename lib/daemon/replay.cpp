#include "daemon/replay.hpp"

#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"
#include "session/message_json.hpp"
#include "session/progress.hpp"

namespace zero::daemon {

Replay::Replay(const Run& run, Path session_directory, size_t cursor)
    : run_(run),
      directory_(std::move(session_directory)),
      cursor_(cursor),
      has_told_start_(cursor > 0),
      output_("run_" + run.name, [this](std::string line) { lines_.push_back(std::move(line)); }) {}

bool Replay::advance(const LineHandler& take) {
  // This is asked first, since the run may end while a slow client is written to.
  const bool has_ended = run_.exit.has_value();
  if (run_.log_start && (run_.has_started || has_ended)) {
    os::LogReader log(session::log_in(directory_), std::max(cursor_, *run_.log_start));
    for (std::optional<std::string_view> line;
         (!run_.exit || log.offset() < run_.log_end) && (line = log.next());) {
      tell(json::parse_or_null(*line));
      cursor_ = log.offset();
      if (!lines_.empty()) take(std::exchange(lines_, {}), cursor_);
    }
  }
  if (!has_ended) return false;
  tell_end();
  take(std::exchange(lines_, {}), 0);
  return true;
}

/// A run that was resumed has several starts and ends in its log. The client gets the first and the last.
void Replay::tell(const Json& record) {
  const std::string& type = json::text(record, "type");
  Json payload = json::member(record, "payload");
  if (!payload.is_object()) return;
  if (type == "run_start" && !std::exchange(has_told_start_, true)) {
    for (const std::string& warning : run_.warnings) output_.emit(event::Warning{warning});
    const std::string& model = json::text(payload, "modelId");
    output_.emit(event::RunStarted{run_.session, json::text(payload, "cwd"), json::text(payload, "provider"),
                                   model, model,
                                   parse_level(json::text(payload, "level")).value_or(Level::read),
                                   json::flag(payload, "sandboxed"), Conversation("", {})});
  } else if (type == "message" && json::text(payload, "role") == "assistant") {
    if (const std::string& text = json::text(payload, "content"); !text.empty())
      output_.emit(event::Text{text});
  } else if (type == "tool_call") {
    output_.print_call(session::call_in(payload), json::text(payload, "sideEffect"));
  } else if (type == "tool_result") {
    output_.emit(event::ToolFinished{session::result_in(payload)});
  } else if (type == "permission_decision") {
    payload["id"] = json::text(payload, "toolCallId");
    payload.erase("toolCallId");
    output_.print(type, std::move(payload));
  } else if (type == "provider_usage" && json::count(payload, "totalTokens") > 0) {
    output_.print("usage", std::move(payload));
  } else if (type == "session_compaction") {
    output_.print("compaction", {{"compactedCount", json::count(payload, "compactableCount")},
                                 {"preservedCount", json::count(payload, "preservedCount")}});
  } else if (is_one_of(type, "warning retry check model_switch outside_start outside_end")) {
    output_.print(type, std::move(payload));
  }
}

void Replay::tell_end() {
  const Exit exit = run_.exit.value();
  for (const std::string& warning : has_told_start_ ? Strings() : run_.warnings)
    output_.emit(event::Warning{warning});
  const session::Progress progress =
      run_.log_start ? session::Progress::of(directory_, *run_.log_start, run_.log_end) : session::Progress();
  if (run_.has_started && progress.runs == 0)
    output_.emit(
        event::Warning{concat("the session ", run_.session, " has been removed, and its events with it")});
  const bool is_recorded = progress.exit == exit;
  if (is_recorded && progress.answer) output_.emit(event::Answered{*progress.answer});
  Json end = is_recorded ? *progress.end : run_end_json({exit});
  if (exit != Exit::done) end["reason"] = run_.reason;
  if (!is_recorded || progress.runs > 1) end["usage"] = tokens_json(progress.tokens, progress.cost);
  output_.print_end(exit, run_.reason, std::move(end));
}

}  // namespace zero::daemon
