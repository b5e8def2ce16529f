#include "protocol/compaction.hpp"

#include <algorithm>
#include "base/utf8.hpp"

namespace zero {
namespace {

constexpr size_t max_tasks = 5;

}  // namespace

void Essentials::note(const Message& message) {
  if (const auto* user = std::get_if<UserMessage>(&message); user && !user->is_aside) {
    tasks.push_back(*user);
    if (tasks.size() > max_tasks) tasks.erase(tasks.begin() + 1);
    obstacles.clear();
    baseline.reset();
  }
  const auto* batch = std::get_if<ToolResults>(&message);
  if (!batch) return;
  for (const ToolResult& result : batch->results) {
    for (const std::string& file : result.changed_files) {
      if (std::ranges::find(changed_files, file) == changed_files.end()) changed_files.push_back(file);
    }
    for (const Obstacle& obstacle : result.obstacles) note(obstacle);
  }
}

void Essentials::note(const Obstacle& obstacle) {
  // A user who has just refused a call doesn't need the exit status to say so.
  if (obstacle.cause != Obstacle::Cause::user_answer &&
      std::ranges::find(obstacles, obstacle) == obstacles.end())
    obstacles.push_back(obstacle);
}

std::string abridged(std::string_view text, size_t size) {
  if (text.size() <= size) return std::string(text);
  return concat(utf8::head(text, size / 2), "\n[truncated to fit the window]\n", utf8::tail(text, size / 2));
}

std::vector<Message> compacted(const std::vector<Message>& messages, const UserMessage& summary, size_t kept,
                               size_t result_limit) {
  std::vector<Message> result{summary};
  auto first = messages.end() - static_cast<ptrdiff_t>(std::min(kept, messages.size()));
  // Only in a damaged log can the count fall between a call and its result.
  if (first != messages.end() && std::holds_alternative<ToolResults>(*first)) ++first;
  result.insert(result.end(), first, messages.end());
  for (Message& message : result) {
    if (auto* assistant = std::get_if<AssistantMessage>(&message)) assistant->native = {};
    if (auto* batch = std::get_if<ToolResults>(&message)) {
      for (ToolResult& one : batch->results) one.output = abridged(one.output, result_limit);
    }
  }
  return result;
}

}  // namespace zero
