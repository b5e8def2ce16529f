#include "agent/loop_detector.hpp"

#include <algorithm>
#include <functional>

namespace zero::agent {
namespace {

constexpr ptrdiff_t longest_circle = 5;

}  // namespace

bool LoopDetector::add(const std::vector<ToolCall>& calls, const ToolResults& batch) {
  std::string turn;
  for (const ToolCall& call : calls) turn += concat(call.name, '\0', call.arguments, '\0');
  for (const ToolResult& result : batch.results) {
    // The mark in the middle of long output names a new file each time, so only its two ends count.
    const std::string_view output = result.output;
    const size_t end_size = result.truncated ? output.size() / 3 : output.size();
    turn += concat(output.substr(0, end_size), output.substr(output.size() - end_size), '\0');
  }
  turns_.push_back(std::hash<std::string>()(turn));

  for (ptrdiff_t length = 1; length <= longest_circle; ++length) {
    const ptrdiff_t span = length * static_cast<ptrdiff_t>(max_rounds);
    if (span <= std::ssize(turns_) &&
        std::equal(turns_.end() - span, turns_.end() - length, turns_.end() - span + length))
      return true;
  }
  return false;
}

}  // namespace zero::agent
