#include "protocol/conversation.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/overloaded.hpp"

namespace zero {
namespace {

constexpr int64_t bytes_per_token = 4;
constexpr int64_t tokens_per_image = 1500;

int64_t tokens_in(std::string_view text) {
  return (std::ssize(text) + bytes_per_token - 1) / bytes_per_token;
}

size_t mixed(size_t digest, std::string_view text) {
  return digest * 1'000'003 + std::hash<std::string_view>()(text);
}

size_t digest_after(size_t digest, const Message& message) {
  std::visit(Overloaded{
                 [&](const UserMessage& user) { digest = mixed(digest, user.text) + user.images.size(); },
                 [&](const AssistantMessage& assistant) {
                   digest = mixed(digest, assistant.text);
                   for (const ToolCall& call : assistant.calls) digest = mixed(digest, call.arguments);
                 },
                 [&](const ToolResults& batch) {
                   for (const ToolResult& result : batch.results)
                     digest = mixed(digest, result.output) + result.images.size();
                 },
             },
             message);
  return digest;
}

/// Mixes in what digest_after() leaves out.
size_t with_details(size_t digest, const Message& message) {
  const auto add_images = [&](const std::vector<Image>& images) {
    for (const Image& image : images) digest = mixed(digest, image.base64);
  };
  std::visit(Overloaded{
                 [&](const UserMessage& user) { add_images(user.images); },
                 [&](const AssistantMessage& assistant) {
                   digest = mixed(mixed(digest, assistant.native.binding), assistant.native.json);
                   for (const ToolCall& call : assistant.calls)
                     digest = mixed(mixed(digest, call.id), call.name);
                 },
                 [&](const ToolResults& batch) {
                   for (const ToolResult& result : batch.results) {
                     digest = mixed(mixed(digest, result.call_id), result.name) + (result.failed ? 1 : 0);
                     add_images(result.images);
                   }
                 },
             },
             message);
  return digest;
}

}  // namespace

Conversation::Conversation(std::string system, std::vector<ToolSpec> tools, std::vector<Message> messages,
                           size_t steady_size)
    : system_(std::move(system)), tools_(std::move(tools)), steady_size_(steady_size) {
  std::string tool_text;
  for (const ToolSpec& tool : tools_)
    tool_text += concat('\0', tool.name, '\0', tool.description, '\0', tool.parameters);
  fingerprint_ = sha256_hex(concat(steady_system(), tool_text)).substr(0, 16);
  digests_.push_back(mixed(mixed(0, system_), tool_text));
  exact_digests_ = digests_;
  estimated_tokens_ = tokens_in(system_ + tool_text);
  for (Message& message : messages) append(std::move(message));
}

Conversation Conversation::with(std::vector<Message> messages) const {
  return {system_, tools_, std::move(messages), steady_size_};
}

void Conversation::append(Message message) {
  estimated_tokens_ += estimate_tokens(message);
  digests_.push_back(digest_after(digest(), message));
  exact_digests_.push_back(with_details(exact_digests_.back() + digest(), message));
  messages_.push_back(std::move(message));
}

bool Conversation::grew_from(size_t digest) const {
  return std::ranges::find(digests_, digest) != digests_.end();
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
