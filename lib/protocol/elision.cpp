#include "protocol/elision.hpp"

#include <algorithm>

namespace zero {
namespace {

/// A shorter result costs little more than the note that would take its place.
constexpr size_t shortest_elided_result = 600;

}  // namespace

Elision::Elision(std::vector<Message> whole, ElisionPlan plan, std::string_view file)
    : messages(std::move(whole)) {
  const std::optional<size_t> unseen = unseen_results_in(messages);
  for (size_t i = 0; i < messages.size(); ++i) {
    // Reasoning is bound to all that came before it.
    if (auto* assistant = std::get_if<AssistantMessage>(&messages[i])) assistant->native = {};
    auto* batch = std::get_if<ToolResults>(&messages[i]);
    for (size_t at = 0; batch && at < batch->results.size(); ++at) {
      if (i + plan.kept < messages.size())
        elide(batch->results[at], "elided to make room; to see it again", file);
      if (i == unseen && at >= plan.latest_results)
        elide(batch->results[at], "no room for this beside the others; note what you need of those, then",
              file);
    }
  }
}

void Elision::elide(ToolResult& result, std::string_view reason, std::string_view file) {
  if (result.holds_instructions || (result.output.size() < shortest_elided_result && result.images.empty()))
    return;
  if (!result.output.ends_with('\n')) result.output += '\n';
  const size_t lines = std::ranges::count(result.output, '\n');
  archive += result.output;
  result.output = concat("[", reason, " read_file ", file, " with offset=", archived_lines_ + 1,
                         " limit=", lines, result.images.empty() ? "]" : "; for its image, repeat the call]");
  result.images.clear();
  archived_lines_ += lines;
  ++count;
}

std::optional<size_t> unseen_results_in(const std::vector<Message>& messages) {
  size_t end = messages.size();
  while (end > 0 && std::holds_alternative<UserMessage>(messages[end - 1])) --end;
  return end > 0 && std::holds_alternative<ToolResults>(messages[end - 1]) ? std::optional(end - 1)
                                                                           : std::nullopt;
}

}  // namespace zero
