#pragma once

#include <optional>
#include <string_view>
#include <vector>
#include "protocol/message.hpp"

namespace zero {

/// Tells the model that a user message is zero's own.
constexpr std::string_view aside_mark = "[zero] ";

inline UserMessage aside(std::string_view text) {
  return {.text = concat(aside_mark, text), .is_aside = true};
}

/// How --verify came out before the work on a task started.
struct Baseline {
  std::string command;  ///< masked
  bool failed;
};

/// What a conversation must not forget, however often it is compacted.
struct Essentials {
  std::vector<UserMessage> tasks;  ///< the first and the latest few
  Strings changed_files;
  // These two are about the latest task.
  Obstacles obstacles;
  std::optional<Baseline> baseline;

  void note(const Message& message);
  void note(const Obstacle& obstacle);
};

/// `text`, or its two ends around a mark, in about `size` bytes.
std::string abridged(std::string_view text, size_t size);

/// The summary and then the last `kept` messages: with their results abridged, and without the reasoning that
/// was bound to what is gone. A run and a later reading of its log both come through here.
std::vector<Message> compacted(const std::vector<Message>& messages, const UserMessage& summary, size_t kept,
                               size_t result_limit);

}  // namespace zero
