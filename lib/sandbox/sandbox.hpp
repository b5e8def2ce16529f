#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "broker/name_changes.hpp"
#include "os/process.hpp"
#include "os/temp_directory.hpp"
#include "protocol/level.hpp"
#include "sandbox/blocks.hpp"
#include "sandbox/displacement.hpp"
#include "sandbox/environment.hpp"
#include "workspace/workspace.hpp"

namespace zero::os {
class LiveProcess;
}

// Confines commands with the kernel's own means. zero-security(7) says what holds where.
namespace zero::sandbox {

class Gatekeeper;
struct Oversight;

struct Policy {
  Level level = Level::read;
  CommandEnvironment variables;
  /// Gives the scripts that zero runs unconfined between commands.
  std::function<std::vector<Path>()> unconfined_scripts;
  Gatekeeper* gatekeeper = nullptr;  ///< without one there are no grants, and no limits
};

struct CommandOutcome {
  std::optional<int> status;  ///< as from os::run
  std::vector<Reverted> reverted;
  std::vector<Block> blocks;
  bool died_of_block = false;
  /// The files that read as stand-ins and that the command may have met. Each is listed once in a run.
  std::vector<Path> stand_ins;
  /// How its output may be false of the host. Each is given once in a run.
  Strings caveats;
};

/// Why no sandbox is possible on this host, or nothing. It costs a few system calls.
std::optional<std::string> unavailable_reason();

struct Intent;

/// Runs one command at a time, or several that only read, beside any that were started in the background.
/// What they share is built for the first, and ends with this object.
class Sandbox {
 public:
  /// `environment` is our own.
  Sandbox(Policy policy, workspace::Workspace& workspace, os::TempDirectory& temp,
          const os::Environment& environment);
  /// One at a higher level, which shares /tmp with the usual one.
  Sandbox(Sandbox& usual, Level level);
  ~Sandbox();

  /// Receives a warning about what the sandbox can't do for this workspace.
  std::function<void(const std::string&)> on_warning;
  /// Hears of each path that is put back, also when run() ends by throwing. Its copy is the agent's own work
  /// if the command named it, and may else be the user's.
  std::function<void(const Reverted&, bool is_agents)> on_reverted;
  /// Called before each command that may write the workspace.
  std::function<void()> before_writes;
  broker::NameChanges name_changes;

  /// An empty `directory` is the workspace's. If the command can't be confined it is not run, and this
  /// throws.
  CommandOutcome run(const Strings& arguments, const Path& workdir, const os::RunOptions& options);
  /// Calls `function` in a child that is confined like a command. Its result is the child's status.
  CommandOutcome call(const std::function<int()>& function, const os::RunOptions& options);
  /// Starts a command in the background. It is ended if a guarded path changes; see guard.hpp.
  std::shared_ptr<os::LiveProcess> start(const Strings& arguments, const Path& workdir, bool on_terminal,
                                         os::OutputHandler on_output);
  /// Call before such a command is sent input, which may be a script.
  void before_input(const std::string& input);
  /// Cleans up after background commands now, and reports on the one that printed `output`.
  CommandOutcome settle(std::string_view output, std::optional<int> status);
  /// Takes down what commands share, until the next one needs it, unless one lives on in the background.
  void release();

  /// For the file tools: where a path lies that means something else to commands than to the host.
  std::optional<workspace::PrivateView> redirect(const Path& path, workspace::Access access);
  /// The file through which another run's commands come under the limits of ours.
  Path shared_limits();
  /// Why commands run without namespaces; empty if they have them or none has run yet.
  std::string why_no_namespaces() const;

 private:
  struct Parts;

  std::shared_ptr<Oversight> oversight();
  bool is_view_outdated() const;
  void build();
  const workspace::HiddenPaths& hide_secrets();
  void search_for(const Intent& intent);
  /// These hold until other paths are hidden.
  os::Environment common_variables();
  os::Environment variables_for(const Intent& intent);
  os::Program prepare(const Strings& arguments, const Intent& intent, const Path& directory,
                      bool in_background);
  CommandOutcome run_confined(const os::Program& command, const Intent& intent,
                              const os::RunOptions& options);
  void explain(CommandOutcome& outcome, const Intent& intent, const Path& directory, std::string_view output);
  std::vector<Reverted> announce(std::vector<Reverted> reverted, const Intent& intent) const;

  Policy policy_;
  workspace::Workspace& workspace_;
  os::TempDirectory& temp_;
  const os::Environment& environment_;
  std::shared_ptr<os::TempDirectory> scratch_;  ///< holds what commands must not reach by its own name
  std::shared_ptr<Oversight> oversight_;
  std::unique_ptr<broker::SharedRecord> record_;
  std::unique_ptr<Parts> parts_;
  std::string background_text_;  ///< what background processes were last told to do
  std::set<Path> told_stand_ins_;
  std::set<std::string> told_caveats_;
  bool has_warned_ = false;
};

}  // namespace zero::sandbox
