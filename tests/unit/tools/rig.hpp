#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "run/shells.hpp"
#include "support/check.hpp"
#include "support/tree.hpp"
#include "tools/builtin.hpp"

namespace zero::test {

/// The built-in tools over a workspace of their own.
class Rig : public Tree {
 public:
  mask::Masker masker;
  workspace::Workspace workspace = open();
  os::TempDirectory temp{environment};
  tools::Context context{workspace, temp, masker, 64 * KiB};

  /// What the tool says, or "refused: " or "failed: " and the message.
  std::string call(std::string_view name, const Json& arguments) {
    const auto tool = std::ranges::find(tools_, name, [](const Tool& one) { return one.spec.name; });
    try {
      last = tool->run(arguments);
      return last.text;
    } catch (const Refusal& refusal) {
      return concat("refused: ", refusal.what());
    } catch (const Error& error) {
      return concat("failed: ", error.what());
    }
  }

  const std::vector<Tool>& all_tools() const { return tools_; }

  ToolOutput last;

 private:
  tools::Permissions permissions_{{Level::low}, std::nullopt, work, home};
  std::unique_ptr<tools::Shell> shell_ = run::unconfined_shell(environment, context);
  std::vector<Tool> tools_ = tools::builtin_tools(context, *shell_, permissions_);
};

}  // namespace zero::test
