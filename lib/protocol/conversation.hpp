#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/message.hpp"
#include "protocol/tool.hpp"

namespace zero {

/// Providers cache by prefix and bind reasoning to all that came before it. So the system prompt and the
/// tools are fixed and messages are only appended; to change either, make a new Conversation.
class Conversation {
 public:
  /// The first `steady_size` bytes of the system prompt are the same in each run that is set up alike.
  Conversation(std::string system, std::vector<ToolSpec> tools, std::vector<Message> messages = {},
               size_t steady_size = npos);
  /// The same system prompt and tools, with other messages.
  Conversation with(std::vector<Message> messages) const;

  void append(Message message);

  const std::string& system() const { return system_; }
  const std::vector<ToolSpec>& tools() const { return tools_; }
  const std::vector<Message>& messages() const { return messages_; }
  std::string_view steady_system() const { return std::string_view(system_).substr(0, steady_size_); }
  /// A hash of that and of the tools, which runs that can share a provider's cache have in common.
  const std::string& fingerprint() const { return fingerprint_; }
  /// A hash of all the text that it holds so far.
  size_t digest() const { return digests_.back(); }
  /// Whether it had this digest at some point, and so has only grown since.
  bool grew_from(size_t digest) const;
  /// A hash of all that a request makes of the first `count` messages, their ids, images and reasoning too.
  size_t exact_digest(size_t count) const { return exact_digests_.at(count); }
  /// A rough count of the tokens in a request, images and tool schemas included.
  int64_t estimated_tokens() const { return estimated_tokens_; }

 private:
  std::string system_;
  std::vector<ToolSpec> tools_;
  std::vector<Message> messages_;
  size_t steady_size_;
  std::string fingerprint_;
  std::vector<size_t> digests_;
  std::vector<size_t> exact_digests_;
  int64_t estimated_tokens_;
};

int64_t estimate_tokens(const Message& message);

}  // namespace zero
