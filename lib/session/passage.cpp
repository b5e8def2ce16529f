#include "session/passage.hpp"

#include <nlohmann/json.hpp>
#include "protocol/compaction.hpp"
#include "protocol/money.hpp"
#include "session/message_json.hpp"
#include "shell/spelling.hpp"

namespace zero::session {
namespace {

using PassageKind = Passage::Kind;

/// A command or a file's content reads better as itself than as a JSON string.
std::string readable_arguments(const std::string& text) {
  const Json arguments = json::parse_or_null(text);
  if (!arguments.is_object()) return text;
  Strings lines;
  for (const auto& [name, value] : arguments.items()) {
    const std::string shown = value.is_string() ? value.get<std::string>() : json::dump(value);
    lines.push_back(concat(name, contains(shown, "\n") ? ":\n" : ": ", chomp(shown)));
  }
  return join(lines, "\n");
}

std::string spend_of(const Json& end) {
  const int64_t requests = json::count(end, "requests");
  const Json& usage = json::member(end, "usage");
  const Json& cost = json::member(usage, "costUsd");
  if (requests == 0) return "";
  return concat(", ", count_of(requests, "request"), ", ", json::count(usage, "totalTokens"), " tokens, ",
                cost.is_number() ? Money::from_dollars(cost.get<double>()).shown() : "cost unknown");
}

std::string paths_in(const Json& payload) {
  Strings paths;
  for (const Json& file : json::items(payload, "files")) paths.push_back(json::text(file, "path"));
  return join(paths, "\n");
}

std::optional<Passage> of_conversation(const Record& record) {
  const Json& payload = record.payload;
  if (record.type == "tool_call") {
    const ToolCall call = call_in(payload);
    return Passage{record.sequence, PassageKind::call, "call " + call.name,
                   readable_arguments(call.arguments)};
  }
  if (record.type == "tool_result") {
    ToolResult result = result_in(payload);
    return Passage{record.sequence, result.failed ? PassageKind::failure : PassageKind::result,
                   (result.failed ? "failure of " : "result of ") + result.name, std::move(result.output),
                   std::move(result.images)};
  }
  UserMessage message = user_in(payload);
  if (record.type != "message" || trim(message.text).empty()) return std::nullopt;
  const std::string& role = json::text(payload, "role");
  if (role == "assistant")
    return Passage{record.sequence, PassageKind::assistant, role, std::move(message.text)};
  if (message.is_aside)
    return Passage{record.sequence, PassageKind::note, "zero to the model",
                   message.text.substr(aside_mark.size())};
  return Passage{record.sequence, PassageKind::user, role, std::move(message.text),
                 std::move(message.images)};
}

}  // namespace

std::optional<Passage> passage_of(const Record& record) {
  const Json& payload = record.payload;
  const std::string& type = record.type;
  const auto field = [&](std::string_view name) { return json::text(payload, name); };
  const auto note = [&](std::string heading, std::string text = "", PassageKind kind = PassageKind::note) {
    return Passage{record.sequence, kind, std::move(heading), std::move(text)};
  };
  if (type == "run_start") {
    return note(concat("run at ", record.created_at.substr(0, 19), "Z: ", field("provider"), " ",
                       field("modelId"), ", level ", field("level"), ", in ", field("cwd")),
                "", PassageKind::run);
  }
  if (type == "run_end")
    return note(
        concat("ended: ", field("status"), ", exit ", json::count(payload, "exitCode"), spend_of(payload)),
        field("reason"), PassageKind::run);
  if (type == "warning" || type == "retry" || type == "error") return note(type, field("message"));
  if (type == "check")
    return note(concat(field("name"), json::flag(payload, "passed") ? " passed" : " failed"));
  if (type == "outside_start") {
    Strings words;
    for (const Json& word : json::items(payload, "command"))
      words.push_back(word.is_string() ? word.get<std::string>() : "");
    return note("run outside the sandbox", shell::quoted_words(words));
  }
  if (type == "approval_decision") return note(concat("the request ", field("id"), " was ", field("status")));
  if (type == "session_fork") return note("forked from " + field("parentSessionId"));
  if (type == "session_checkpoint") return note("checkpoint", paths_in(payload));
  if (type == "session_displaced") return note("displaced", paths_in(payload));
  if (type == "session_changes" && !json::items(payload, "files").empty())
    return note("files changed", paths_in(payload));
  if (type == "session_rewind")
    return note(concat("rewound to ", json::count(payload, "targetSequence")), paths_in(payload),
                PassageKind::run);
  if (type == "session_compaction")
    return note("compacted", field("summary") + user_in(json::member(payload, "message")).text);
  return of_conversation(record);
}

}  // namespace zero::session
