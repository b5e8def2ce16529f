#pragma once

#include <memory>

#include "agent/toolbox.hpp"
#include "attach/attachment.hpp"
#include "config/models.hpp"
#include "interactive/approvals.hpp"
#include "run/asker.hpp"
#include "sandbox/environment.hpp"
#include "tools/builtin.hpp"
#include "tools/path_repair.hpp"
#include "tools/processes.hpp"

namespace zero::run {

/// All that the agent acts with, set up by the options and the config: the workspace, the shell, the
/// permissions and the tools.
class Workbench : private CallFilter {
 public:
  /// `user` is null when there is nobody to ask.
  Workbench(const setup::Plan& plan, const setup::Setup& setup, EventSink& events,
            interactive::Channel* user = nullptr);

  workspace::Workspace& workspace() { return workspace_; }
  tools::Context& context() { return context_; }
  tools::Processes& processes() { return processes_; }
  agent::Toolbox& toolbox() { return toolbox_; }
  const attach::Attachments& attachments() const { return attachments_; }
  const tools::Permissions& permissions() const { return permissions_; }
  /// Null when there is nobody to ask.
  interactive::Approvals* approvals() { return approvals_.get(); }
  sandbox::Gatekeeper& gatekeeper() { return gatekeeper_; }
  Asker& asker() { return asker_; }
  int64_t window() const { return window_; }
  Level level() const { return permissions_.level(); }
  /// The names of the variables that the model's commands don't get.
  Strings withheld_variables() const { return has_shell_ ? variables_.withheld : Strings(); }

  /// Keeps each tool result to a share of the model's window, and to what it can see.
  void fit_results_to(const config::ModelInfo& model);
  /// Runs the user's command as the agent's are run, since it runs what the agent wrote.
  tools::CommandResult verify(const std::string& command, Duration timeout);
  /// The same for a !`command` in a prompt file, unless the run's rules or hooks forbid it.
  std::string output_of(const std::string& script);

 private:
  void before_call(const std::string& id, const ToolSpec& tool, Json& arguments) override;
  void after_call(const std::string& id, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override;
  std::vector<Tool> checked_tools(const setup::Plan& plan);

  config::Warn warn_;
  workspace::Workspace workspace_;
  os::TempDirectory temp_;
  tools::Context context_;
  tools::PathRepair path_repair_{workspace_};
  tools::Permissions permissions_;
  sandbox::CommandEnvironment variables_;
  sandbox::Gatekeeper gatekeeper_;
  std::unique_ptr<tools::Shell> shell_;
  tools::Processes processes_{context_, *shell_};
  std::optional<hooks::Dispatcher> hooks_;
  attach::RunContext run_;
  attach::Attachments attachments_;
  std::unique_ptr<interactive::Approvals> approvals_;
  Asker asker_;
  agent::Toolbox toolbox_;
  bool has_shell_ = false;
  int64_t window_ = INT64_MAX;
};

}  // namespace zero::run
