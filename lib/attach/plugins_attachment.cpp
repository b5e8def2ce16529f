#include <algorithm>

#include "attach/attachment.hpp"

namespace zero::attach {
namespace {

constexpr Duration plugin_tool_timeout = 2min;

/// A plugin's tools run where the model's commands do. Its hooks are loaded with all the others.
class PluginsAttachment : public Attachment {
 public:
  explicit PluginsAttachment(const RunContext& run) : run_(run) {}

  std::vector<Tool> tools() override {
    std::vector<Tool> all;
    for (const extension::Plugin& plugin : run_.plan.extensions.plugins) {
      if (!plugin.is_usable()) continue;
      for (const extension::PluginTool& tool : plugin.tools) {
        const auto has_name = [&](const Tool& other) { return other.spec.name == tool.name; };
        if (extension::is_reserved_tool_name(tool.name) || std::ranges::any_of(all, has_name)) {
          run_.setup.warn(
              concat(plugin.path, ": skipping the tool '", tool.name, "', since that name is taken"));
        } else {
          all.push_back(tool_of(plugin, tool));
        }
      }
    }
    return all;
  }

 private:
  Tool tool_of(const extension::Plugin& plugin, const extension::PluginTool& tool) const {
    const mask::Masker& masker = run_.setup.masker;
    // env would take a program whose path holds a '=' for one more variable.
    Strings command{"/bin/sh", "-c", R"(export AGENT_PLUGIN_ROOT="$0"; exec "$@")",
                    std::filesystem::weakly_canonical(plugin.directory())};
    command.insert(command.end(), tool.arguments.begin(), tool.arguments.end());
    return {
        {tool.name, masker.mask(tool.description), masker.mask(tool.parameters), SideEffect::unknown, true},
        [this, command](const Json& arguments) {
          return tools::run_program(run_.context, run_.shell, command, run_.context.workspace.directory(),
                                    plugin_tool_timeout, json::dump(arguments) + '\n')
              .output;
        }};
  }

  RunContext run_;
};

}  // namespace

std::unique_ptr<Attachment> attach_plugins(const RunContext& run) {
  const bool has_some = !run.plan.extensions.plugins.empty();
  return has_some ? std::make_unique<PluginsAttachment>(run) : nullptr;
}

}  // namespace zero::attach
