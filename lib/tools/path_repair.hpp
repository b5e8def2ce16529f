#pragma once

#include "protocol/tool.hpp"
#include "workspace/workspace.hpp"

namespace zero::tools {

/// For a tool whose `path` must exist. If it doesn't, but exactly one looks the same, the call gets that one,
/// before any hook sees it. Otherwise the failure names the nearest.
class PathRepair : public CallFilter {
 public:
  explicit PathRepair(workspace::Workspace& workspace) : workspace_(workspace) {}

  void before_call(const std::string& id, const ToolSpec& tool, Json& arguments) override;
  void after_call(const std::string& id, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override;

 private:
  bool is_missing(const Path& path);
  Strings names_in(const Path& directory);
  std::optional<Path> lookalike_of(const Path& path);
  std::string hint_for(const Path& path);

  workspace::Workspace& workspace_;
  std::set<std::string> repaired_calls_;
};

}  // namespace zero::tools
