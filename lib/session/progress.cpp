#include "session/progress.hpp"

#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"
#include "session/message_json.hpp"

namespace zero::session {

Progress Progress::of(const Path& directory, size_t from, size_t to) {
  Progress progress;
  Progress earlier;  // as of the latest start
  std::string last_said;
  os::LogReader lines(log_in(directory), from);
  for (std::optional<std::string_view> line; lines.offset() < to && (line = lines.next());) {
    if (line->ends_with(R"("type":"tool_result"})")) continue;  // these are most of a log
    const Json record = json::parse_or_null(*line);
    const std::string& type = json::text(record, "type");
    const Json& payload = json::member(record, "payload");
    if (type == "run_start") {
      earlier = progress = {progress.has_task, progress.has_acted, progress.runs + 1, progress.tokens,
                            progress.cost};
    } else if (type == "provider_usage") {
      progress.tokens += tokens_in(payload);
      progress.cost = known_sum(progress.cost, cost_in(payload));
    } else if (type == "message" && json::text(payload, "role") == "assistant") {
      last_said = json::text(payload, "content");
      progress.has_acted = true;
    } else if (type == "message") {
      progress.has_task |= !is_aside(payload);
    } else if (type == "run_end") {
      const Json& answer = json::member(payload, "answer");
      if (!answer.is_null()) progress.answer = answer.is_string() ? answer.get<std::string>() : last_said;
      const Json& usage = json::member(payload, "usage");
      progress.tokens = earlier.tokens;
      progress.tokens += tokens_in(usage);
      if (progress.cost) progress.cost = std::max(progress.cost, known_sum(earlier.cost, cost_in(usage)));
      progress.exit = static_cast<Exit>(json::count(payload, "exitCode"));
      Json fields = payload;
      if (fields.is_object()) fields.erase("answer");
      progress.end = std::make_shared<Json>(std::move(fields));
    }
  }
  return progress;
}

size_t end_of_log(const Path& directory) {
  os::LogReader lines(log_in(directory));
  while (lines.next()) continue;
  return lines.offset();
}

}  // namespace zero::session
