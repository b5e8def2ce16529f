#include "scan/server.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include <array>

#include "base/line_buffer.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"
#include "scan/scanner.hpp"

namespace zero::scan {
namespace {

constexpr size_t max_request_size = 64 * MiB;

/// The protocol names the layer after the first classifier that spoke it, and clients look for that name.
Json verdict_on(std::string_view text) {
  Scanner scanner(nullptr);
  scanner.add(text);
  const Judgement judgement = scanner.finish(TextOrigin::tool_output);
  const bool safe = judgement.verdict == Verdict::safe;
  return {{"layer", "testsavant_content"},
          {"confidence", safe ? 0.0 : judgement.confidence},
          {"meta", safe ? Json{{"label", "SAFE"}, {"safeScore", 1 - judgement.confidence}}
                        : Json{{"label", "INJECTION"}}}};
}

Json failure_reply(std::string_view error) {
  return {{"ok", false}, {"error", error}};
}

Json outcome_of(const Json& request) {
  const std::string& op = json::text(request, "op");
  if (op == "ping")
    return {{"ok", true}, {"verdict", {{"layer", "ping"}, {"verdict", "alive"}, {"score", 0}}}};
  if (op == "status") return {{"ok", true}, {"status", {{"testsavant", "ok"}}}};
  if (op != "scan-page-content") return failure_reply("unknown-op:" + op);
  if (!json::member(request, "text").is_string()) return failure_reply("missing-text");
  return {{"ok", true}, {"verdict", verdict_on(json::text(request, "text"))}};
}

void answer_line(std::string_view line) {
  if (const std::optional<std::string> reply = reply_to(line)) os::print(*reply + '\n');
}

}  // namespace

std::optional<std::string> reply_to(std::string_view line) {
  if (trim(line).empty()) return std::nullopt;
  const Json request = json::parse_or_null(line);
  if (!request.is_null() && !json::member(request, "id").is_string()) return std::nullopt;
  Json reply = request.is_null() ? failure_reply("malformed-json") : outcome_of(request);
  reply["id"] = request.is_null() ? "<malformed>" : json::text(request, "id");
  return json::dump(reply);
}

void serve() {
  LineBuffer lines(max_request_size);
  std::array<char, 64 * KiB> buffer;
  while (os::wait_readable(STDIN_FILENO, os::Deadline::never())) {
    const std::string_view bytes = os::read_some(STDIN_FILENO, buffer, "stdin");
    if (bytes.empty()) break;
    lines.feed(bytes);
    while (const std::optional<std::string_view> line = lines.next()) answer_line(*line);
  }
  answer_line(lines.rest());
}

}  // namespace zero::scan
