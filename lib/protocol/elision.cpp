#include "protocol/elision.hpp"

#include <algorithm>

namespace zero {
namespace {

/// A shorter result costs little more than the note that would take its place.
constexpr size_t shortest_elided_result = 600;

}  // namespace

Elision::Elision(std::vector<Message> whole, size_t kept, std::string_view file)
    : messages(std::move(whole)) {
  size_t next_line = 1;
  for (size_t i = 0; i < messages.size(); ++i) {
    // Reasoning is bound to all that came before it.
    if (auto* assistant = std::get_if<AssistantMessage>(&messages[i])) assistant->native = {};
    auto* batch = std::get_if<ToolResults>(&messages[i]);
    if (!batch || i + kept >= messages.size()) continue;
    for (ToolResult& result : batch->results) {
      if (result.output.size() < shortest_elided_result && result.images.empty()) continue;
      if (!result.output.ends_with('\n')) result.output += '\n';
      const size_t lines = std::ranges::count(result.output, '\n');
      archive += result.output;
      result.output =
          concat("[elided to make room; to see it again, read_file ", file, " with offset=", next_line,
                 " limit=", lines, result.images.empty() ? "]" : ". For its image, repeat the call]");
      result.images.clear();
      next_line += lines;
      ++count;
    }
  }
}

}  // namespace zero
