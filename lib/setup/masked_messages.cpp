#include "setup/masked_messages.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/json.hpp"
#include "mask/sightings.hpp"

namespace zero::setup {
namespace {

/// A provider checks a signed item byte for byte, so that is left as it is; the log is private.
void mask_unsigned(Json& value, const mask::Masker& masker) {
  for (const char* signature :
       {"signature", "encrypted_content", "thoughtSignature", "thought_signature", "data"}) {
    if (value.contains(signature)) return;
  }
  if (value.is_string()) value = masker.mask(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (Json& inner : value) mask_unsigned(inner, masker);
}

}  // namespace

bool holds_secret(const AssistantMessage& message, const mask::Masker& masker) {
  const auto is_in = [&](std::string_view text) { return !masker.find(text).empty(); };
  const auto is_in_call = [&](const ToolCall& call) { return is_in(call.name) || is_in(call.arguments); };
  return is_in(message.text) || is_in(message.native.json) || std::ranges::any_of(message.calls, is_in_call);
}

ToolCall masked(const ToolCall& call, const mask::Masker& masker) {
  return {call.id, masker.mask(call.name), masker.mask(call.arguments)};
}

AssistantMessage masked(const AssistantMessage& message, const mask::Masker& masker) {
  AssistantMessage copy{masker.mask(message.text), {}, message.native};
  for (const ToolCall& call : message.calls) copy.calls.push_back(masked(call, masker));
  if (!masker.find(copy.native.json).empty()) {
    Json native = json::parse(copy.native.json);
    mask_unsigned(native, masker);
    copy.native.json = json::dump(native);
  }
  return copy;
}

void mask_again(Message& message, const mask::Masker& masker) {
  if (auto* user = std::get_if<UserMessage>(&message)) user->text = masker.mask(user->text);
  if (auto* assistant = std::get_if<AssistantMessage>(&message)) *assistant = masked(*assistant, masker);
  if (auto* batch = std::get_if<ToolResults>(&message)) {
    for (ToolResult& result : batch->results) {
      masker.sightings().add_earlier(result.output);
      result.output = masker.mask(result.output);
    }
  }
}

}  // namespace zero::setup
