#include "protocol/conversation.hpp"

#include "base/encoding.hpp"
#include "base/overloaded.hpp"

namespace zero {
namespace {

constexpr int64_t bytes_per_token = 4;
constexpr int64_t tokens_per_image = 1500;

int64_t tokens_in(std::string_view text) {
  return (std::ssize(text) + bytes_per_token - 1) / bytes_per_token;
}

}  // namespace

Conversation::Conversation(std::string system, std::vector<ToolSpec> tools, std::vector<Message> messages)
    : system_(std::move(system)), tools_(std::move(tools)) {
  std::string fixed_part = system_;
  for (const ToolSpec& tool : tools_)
    fixed_part += concat('\0', tool.name, '\0', tool.description, '\0', tool.parameters);
  fingerprint_ = sha256_hex(fixed_part).substr(0, 16);
  estimated_tokens_ = tokens_in(fixed_part);
  for (Message& message : messages) append(std::move(message));
}

void Conversation::append(Message message) {
  estimated_tokens_ += estimate_tokens(message);
  messages_.push_back(std::move(message));
}

int64_t estimate_tokens(const Message& message) {
  int64_t tokens = 0;
  std::visit(Overloaded{
                 [&](const UserMessage& user) {
                   tokens = tokens_in(user.text) + tokens_per_image * std::ssize(user.images);
                 },
                 [&](const AssistantMessage& assistant) {
                   tokens = tokens_in(assistant.text);
                   for (const ToolCall& call : assistant.calls)
                     tokens += tokens_in(call.name) + tokens_in(call.arguments);
                 },
                 [&](const ToolResults& batch) {
                   for (const ToolResult& result : batch.results) {
                     tokens += tokens_in(result.output) + tokens_per_image * std::ssize(result.images);
                   }
                 },
             },
             message);
  return tokens;
}

}  // namespace zero
