#include "output/json_output.hpp"

#include <nlohmann/json.hpp>

#include "base/overloaded.hpp"
#include "base/utf8.hpp"
#include "os/clock.hpp"
#include "os/random.hpp"
#include "os/stdio.hpp"
#include "protocol/event_json.hpp"

namespace zero::output {
namespace {

constexpr int schema_version = 2;
constexpr size_t max_streamed_result = 10 * KiB;

std::string snake_case(std::string_view name) {
  std::string out;
  for (const char c : name) out += c >= 'A' && c <= 'Z' ? "_" + lowercase({&c, 1}) : std::string(1, c);
  return out;
}

Json with_snake_case(const Json& value) {
  if (!value.is_structured()) return value;
  Json out = value.is_array() ? Json::array() : Json::object();
  for (const auto& [name, inner] : value.items()) {
    (value.is_array() ? out.emplace_back() : out[snake_case(name)]) = with_snake_case(inner);
  }
  return out;
}

std::string_view permission_mode(const event::RunStarted& start) {
  return start.sandboxed ? "auto" : "unsafe";
}

}  // namespace

JsonOutput::JsonOutput(setup::OutputFormat format)
    : stream_(format == setup::OutputFormat::stream_json),
      run_id_(concat("run_", os::format_time(os::now(), "%Y%m%d%H%M%S"), "_", os::random_hex(6))) {}

void JsonOutput::print(std::string_view type, Json fields) const {
  fields["type"] = type;
  if (stream_) {
    for (auto field = fields.begin(); field != fields.end();)
      field = field->is_string() && field->get_ref<const std::string&>().empty() ? fields.erase(field)
                                                                                 : std::next(field);
    fields["schemaVersion"] = schema_version;
    fields["runId"] = run_id_;
  }
  std::string line = stream_ ? json::dump(fields) : json::dump(with_snake_case(fields));
  take_ ? take_(std::move(line)) : os::print(line += '\n');
}

void JsonOutput::emit(const Event& event) {
  std::visit(
      Overloaded{
          [&](const event::Text& text) {
            print("text", {{"delta", text.delta}});
          },
          [&](const event::Reasoning& reasoning) {
            print("reasoning", {{"delta", reasoning.delta}});
          },
          [&](const event::TextDiscarded&) { print("text_discarded", Json::object()); },
          [&](const event::Usage& usage) {
            if (usage.tokens.total() > 0) print("usage", usage_json(usage));
          },
          [&](const event::Compacted& compacted) {
            print("compaction", {{"compactedCount", compacted.dropped}, {"preservedCount", compacted.kept}});
          },
          [&](const event::Elided& elided) {
            print("elision", {{"elidedCount", elided.count}, {"file", elided.file}});
          },
          [&](const event::Checkpointed& saved) {
            const Json fields{{"sequence", saved.sequence}, {"tool", saved.tool}, {"files", saved.files}};
            print("checkpoint", stream_ ? Json{{"checkpoint", fields}} : fields);
          },
          [&](const event::Retrying& retry) {
            print("retry",
                  {{"attempt", retry.attempt}, {"waitMs", retry.wait.count()}, {"message", retry.reason}});
          },
          [&](const event::ModelSwitched& switched) { print("model_switch", switch_json(switched)); },
          [&](const event::RanOutside& run) {
            print(run.has_ended ? "outside_end" : "outside_start", outside_json(run));
          },
          [&](const event::Checked& checked) { print("check", check_json(checked)); },
          [&](const event::Warning& warning) {
            print("warning", {{"message", warning.message}});
          },
          [&](const event::Answered& answered) {
            print("final", {{"text", answered.text}});
          },
          [&](const event::TurnEnded&) {},
          [&](const event::MessageAdded&) {},
          [&](const auto& other) { this->print_event(other); },
      },
      event);
}

void JsonOutput::print_event(const event::RunStarted& start) const {
  print("run_start", {{"sessionId", start.session_id},
                      {"cwd", start.directory},
                      {"provider", start.provider},
                      {"model", start.model},
                      {"apiModel", start.api_model},
                      {"autonomy", name_of(start.level)},
                      {"permissionMode", permission_mode(start)}});
}

void JsonOutput::print_event(const event::ToolStarted& started) const {
  print_call(started.call, name_of(started.effect));
}

void JsonOutput::print_call(const ToolCall& call, std::string_view effect) const {
  Json fields{{"id", call.id}, {"name", call.name}, {"sideEffect", effect}};
  const Json parsed = stream_ ? json::parse_or_null(call.arguments) : Json();
  fields[stream_ ? "args" : "arguments"] = parsed.is_null() ? Json(call.arguments) : parsed;
  print("tool_call", std::move(fields));
}

void JsonOutput::print_event(const event::ToolRefused& refusal) const {
  Json fields = refusal_json(refusal);
  fields[stream_ ? "id" : "toolCallId"] = refusal.call_id;
  print(stream_ ? "permission_decision" : "permission", std::move(fields));
}

void JsonOutput::print_event(const event::ToolFinished& finished) const {
  const ToolResult& result = finished.result;
  Json fields = result_json(result, stream_ ? utf8::head(result.output, max_streamed_result) : result.output);
  fields[stream_ ? "id" : "toolCallId"] = result.call_id;
  print("tool_result", std::move(fields));
}

void JsonOutput::print_event(const event::RunEnded& end) const {
  print_end(end.exit, end.reason, run_end_json(end));
}

void JsonOutput::print_end(Exit exit, const std::string& reason, Json fields) const {
  if (exit != Exit::done)
    print("error",
          {{"code", error_code(exit)}, {"message", reason}, {"recoverable", exit == Exit::try_later}});
  print(stream_ ? "run_end" : "done", std::move(fields));
}

}  // namespace zero::output
