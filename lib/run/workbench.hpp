#pragma once

#include <memory>

#include "agent/toolbox.hpp"
#include "run/attachment.hpp"
#include "run/options.hpp"
#include "run/setup.hpp"
#include "tools/builtin.hpp"

namespace zero::run {

/// All that the agent acts with, set up by the options and the config: the workspace, the shell, the
/// permissions and the tools.
class Workbench {
 public:
  Workbench(const Options& options, const Setup& setup, EventSink& events);

  workspace::Workspace& workspace() { return workspace_; }
  tools::Context& context() { return context_; }
  agent::Toolbox& toolbox() { return toolbox_; }
  const Attachments& attachments() const { return attachments_; }
  Level level() const { return permissions_.level(); }

  /// Keeps each tool result to a share of a window of this many tokens.
  void fit_results_to(int64_t context_window);
  /// Runs the user's command as the agent's are run, since it runs what the agent wrote.
  ToolOutput verify(const std::string& command);

 private:
  void watch_stock(mask::Masker& masker);
  std::vector<Tool> checked_tools(const Options& options);

  config::Warn warn_;
  workspace::Workspace workspace_;
  os::TempFolder temp_;
  tools::Context context_;
  tools::Permissions permissions_;
  std::unique_ptr<tools::Shell> shell_;
  Attachments attachments_;
  agent::Toolbox toolbox_;
};

}  // namespace zero::run
