#pragma once

#include <memory>
#include <optional>
#include <string>

#include "os/process.hpp"
#include "protocol/level.hpp"
#include "protocol/tool.hpp"
#include "tools/context.hpp"
#include "tools/spool.hpp"

namespace zero::os {
class LiveProcess;
}

namespace zero::tools {

struct ShellOutcome {
  std::optional<int> status;  ///< nothing if the deadline ended it
  Strings notes;              ///< for the model
  Obstacles obstacles;
  bool died_of_obstacle = false;  ///< it failed, and its last words are about one of them
  bool timed_out = false;
};

struct CommandResult {
  ShellOutcome outcome;
  ToolOutput output;
};

/// Where the model's commands run.
class Shell {
 public:
  virtual ~Shell() = default;
  virtual ShellOutcome run(const Strings& arguments, const Path& directory,
                           const os::RunOptions& options) = 0;
  /// Starts a command that runs on beside the later ones.
  virtual std::shared_ptr<os::LiveProcess> start(const Strings& arguments, const Path& directory,
                                                 bool on_terminal, os::OutputHandler on_output) = 0;
  /// Starts a server of zero's own, such as a language server. It may write nothing but temp files, so it is
  /// no concern of undo, and the model's commands neither see nor end it.
  virtual std::shared_ptr<os::LiveProcess> start_reader(const Strings& arguments,
                                                        os::OutputHandler on_output) = 0;
  /// Call before one of those is sent input.
  virtual void before_input(const std::string& /*input*/) {}
  /// Cleans up after background commands, and reports on the one that printed `output`.
  virtual ShellOutcome settle(std::string_view /*output*/, std::optional<int> status) { return {status}; }
  /// Runs `work` at this level, which the user has granted.
  virtual ToolOutput at_level(Level /*level*/, const std::function<ToolOutput()>& work) { return work(); }
  /// For a child's grant::Limits::shared_with.
  virtual Path shared_limits() { return {}; }
  /// Where a path lies that means something else to commands than to the host.
  virtual std::optional<workspace::PrivateView> redirect(const Path& /*path*/, workspace::Access /*access*/) {
    return std::nullopt;
  }
};

/// bash, or sh where there is none. A bare container has neither.
std::optional<std::string> find_interpreter();
/// The arguments that run a script with it.
Strings prepare_script(const std::string& script);
/// A command's output and status as the model should see them.
ToolOutput result_of(const Excerpt& excerpt, ShellOutcome outcome, bool failed);

/// Runs a script to its end. A `timeout` of 0 is none.
CommandResult run_script(Context& context, Shell& shell, const std::string& script, const Path& directory,
                         Duration timeout);
/// The same for a program, which gets `input` on stdin.
CommandResult run_program(Context& context, Shell& shell, const Strings& arguments, const Path& directory,
                          Duration timeout, std::string_view input = "");

}  // namespace zero::tools
