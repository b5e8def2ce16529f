#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "os/process.hpp"
#include "os/temp_folder.hpp"
#include "protocol/level.hpp"
#include "workspace/workspace.hpp"

namespace zero::os {
class LiveProcess;
}

// Confines commands with the kernel's own means. zero-security(7) says what holds where.
namespace zero::sandbox {

struct Policy {
  Level level = Level::read;
  Strings passed_variables;  ///< names that join the environment's allow-list
  /// Gives the scripts that zero runs unconfined between commands.
  std::function<std::vector<Path>()> unconfined_scripts;
};

struct Outcome {
  std::optional<int> status;  ///< as from os::run
  Strings restored;           ///< a sentence for each guarded path that the command changed
};

/// Why no sandbox is possible on this host, or nothing. It costs a few system calls.
std::optional<std::string> unavailable_reason();

class Confinement;
class Warden;

/// Runs one command at a time, beside any that were started to live on. What they share is built for the
/// first, and ends with this object.
class Sandbox {
 public:
  Sandbox(Policy policy, workspace::Workspace& workspace, os::TempFolder& temp,
          const os::Environment& environment);
  ~Sandbox();

  /// Told what the sandbox can't do for this workspace, and what it put back when run() ends by throwing.
  std::function<void(const std::string&)> on_warning;

  /// An empty `folder` is the workspace's. If the command can't be confined it is not run, and this throws.
  Outcome run(const Strings& arguments, const Path& folder, const os::RunOptions& options);
  /// Calls `function` in a child that is confined like a command. Its result is the child's status.
  Outcome call(const std::function<int()>& function, const os::RunOptions& options);
  /// Starts a command that lives on. It is ended if a guarded path changes; see warden.hpp.
  std::shared_ptr<os::LiveProcess> start(const Strings& arguments, const Path& folder, bool on_terminal,
                                         os::OutputHandler on_output);
  /// Cleans up after such commands now, and tells what was put back since the last time.
  Strings settle();

  /// A sentence for the model if a failed command's output looks like the sandbox's doing, else "".
  std::string hint(std::string_view output) const;
  /// Why commands run without namespaces; empty if they have them or none has run yet.
  std::string why_no_namespaces() const;

 private:
  void prepare();
  Outcome run_confined(const os::Command& command, const os::RunOptions& options);
  void warn(const std::string& warning) const;

  Level level_;
  workspace::Workspace& workspace_;
  os::TempFolder& temp_;
  os::Environment environment_;
  std::unique_ptr<Confinement> confinement_;
  std::unique_ptr<Warden> warden_;
  std::function<std::vector<Path>()> unconfined_scripts_;
  std::optional<Path> exposed_script_;
};

}  // namespace zero::sandbox
