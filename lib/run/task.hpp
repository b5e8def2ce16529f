#pragma once

#include "config/catalog.hpp"
#include "config/settings.hpp"
#include "protocol/message.hpp"
#include "run/options.hpp"
#include "tools/context.hpp"

namespace zero::run {

/// The first message, masked: the prompt, the prompt file, piped input and images. Input that would take
/// over half the model's window is spooled. Whatever is wrong with the input is an Error with Exit::usage.
UserMessage read_task(const InputOptions& input, const config::ModelInfo& model, tools::Context& context,
                      const config::Warn& warn);

/// The same for a message that has been read already.
UserMessage task_from(UserMessage message, const config::ModelInfo& model, tools::Context& context,
                      const config::Warn& warn);

/// Removes from a task that read_task gave the part that came from stdin, and returns it. With stream-json
/// input, that is all of it.
std::optional<std::string> take_piped_input(const InputOptions& input, UserMessage& task);

/// A small file that an option names. A failure is an Error with Exit::usage.
std::string read_option_file(std::string_view option, const Path& path, size_t limit);

}  // namespace zero::run
