#pragma once

#include <optional>
#include <string>

#include "os/process.hpp"
#include "protocol/tool.hpp"
#include "tools/context.hpp"

namespace zero::tools {

struct ShellOutcome {
  std::optional<int> status;  ///< nothing if the deadline ended it
  Strings notes;              ///< for the model
};

/// Where the model's commands run.
class Shell {
 public:
  virtual ~Shell() = default;
  virtual ShellOutcome run(const Strings& arguments, const Path& folder, const os::RunOptions& options) = 0;
  /// What to tell the model if a failed command's output looks like the sandbox's doing.
  virtual std::string hint(std::string_view output) const = 0;
};

/// Runs a script with bash, or sh where there is none, and gives its output and status as the model should
/// see them. A `timeout` of 0 is none.
ToolOutput run_script(Context& context, Shell& shell, const std::string& script, const Path& folder,
                      Duration timeout);

}  // namespace zero::tools
