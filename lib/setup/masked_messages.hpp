#pragma once

#include "mask/masker.hpp"
#include "protocol/message.hpp"

namespace zero::setup {

bool holds_secret(const AssistantMessage& message, const mask::Masker& masker);

// What a model said, as it may be stored or shown.
ToolCall masked(const ToolCall& call, const mask::Masker& masker);
AssistantMessage masked(const AssistantMessage& message, const mask::Masker& masker);

/// For a message from a log: a secret may have become known since, or the Go program may have recorded it.
void mask_again(Message& message, const mask::Masker& masker);

}  // namespace zero::setup
