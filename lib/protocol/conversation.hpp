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
  Conversation(std::string system, std::vector<ToolSpec> tools, std::vector<Message> messages = {});

  void append(Message message);

  const std::string& system() const { return system_; }
  const std::vector<ToolSpec>& tools() const { return tools_; }
  const std::vector<Message>& messages() const { return messages_; }
  /// A hash of the system prompt and the tools.
  const std::string& fingerprint() const { return fingerprint_; }
  /// A rough count of the tokens in a request, images and tool schemas included.
  int64_t estimated_tokens() const { return estimated_tokens_; }

 private:
  std::string system_;
  std::vector<ToolSpec> tools_;
  std::vector<Message> messages_;
  std::string fingerprint_;
  int64_t estimated_tokens_;
};

int64_t estimate_tokens(const Message& message);

}  // namespace zero
