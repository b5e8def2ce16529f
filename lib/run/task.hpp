#pragma once

#include "config/catalog.hpp"
#include "config/settings.hpp"
#include "protocol/message.hpp"
#include "session/inputs.hpp"
#include "session/log.hpp"
#include "setup/plan.hpp"
#include "tools/spool.hpp"

namespace zero::run {

class Journal;
class Workbench;

/// What the user asks for, masked, with the prompt and the input still apart. A part that would take over
/// half the model's window is spooled.
struct Task {
  Task() = default;
  /// For a message that needs no reading.
  Task(UserMessage message) : prompt(std::move(message.text)), images(std::move(message.images)) {}

  std::string prompt;                            ///< from the arguments
  tools::Excerpt file;                           ///< from --file
  tools::Excerpt input;                          ///< from stdin; with stream-json, the whole message
  std::map<std::string, tools::Excerpt> fields;  ///< in place of the input, by how the prompt names them
  std::vector<Image> images;
  std::vector<extension::InlineCommand> inline_commands;
  size_t unseen_images = 0;      ///< left out, since the model has no vision
  bool is_untrusted = false;     ///< the input is an outsider's
  bool has_empty_pipe = false;   ///< stdin was a pipe or a file, and had nothing in it
  bool more_may_follow = false;  ///< it is a turn of an interactive run

  bool is_empty() const { return prompt.empty() && file.text.empty() && input.text.empty(); }
  /// The parts joined, with no screening.
  UserMessage message() const;
};

/// Whatever is wrong with the input is an Error with Exit::usage.
Task read_task(const setup::Plan& plan, const config::ModelInfo& model, tools::Context& context,
               const config::Warn& warn);

/// The same for a message of an interactive run.
Task task_from(UserMessage message, const setup::InputOptions& input, const config::ModelInfo& model,
               tools::Context& context, const config::Warn& warn);

/// Puts the output of each in its place in the prompt. Call it once undo is listening.
void run_inline_commands(Task& task, Workbench& bench);

/// Keeps a text where the tools can read it for as long as the session lasts, and returns its path.
Path archive(std::string_view text, const session::Log* log, tools::Context& context);

/// The message for the model, once the session is open: what was spooled has moved into the session, and the
/// attachments have reviewed the input and the whole.
UserMessage hand_over(Task task, Journal& journal, Workbench& bench, const config::Warn& warn);

/// Lets the tools and commands read the input that an earlier run kept.
void open_kept_input(const session::KeptInput& input, tools::Context& context);

}  // namespace zero::run
