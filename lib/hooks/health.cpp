#include "hooks/health.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "config/hook_scripts.hpp"
#include "extension/specialist.hpp"
#include "hooks/tool_names.hpp"
#include "os/file.hpp"

namespace zero::hooks {
namespace {

bool can_match(const Hook& hook, Strings tools) {
  const std::string_view subjects = spec_of(hook.event).subjects;
  if (subjects == specialist_subjects) return true;
  if (subjects != tool_subjects) return hook.matcher.matches(split(subjects, " "));
  // Such tools may be deferred, or be those of another project.
  if (contains(hook.matcher.text(), "mcp")) return true;
  std::ranges::copy(extension::own_tool_names(), std::back_inserter(tools));
  std::erase(tools, "tool_call");  // a hook sees the call that it stands for
  return std::ranges::any_of(
      tools, [&](const std::string& tool) { return hook.matcher.matches(names_of_tool(tool)); });
}

std::optional<Problem> missing_program(const Hook& hook, const Path& workspace,
                                       const os::Environment& environment) {
  const auto problem = [&](const Path& file, const char* lack, std::string fix) {
    return Problem{concat("the hook '", hook.id, "' will fail, since ", file, lack), std::move(fix), false,
                   hook.id};
  };
  const std::vector<Path> scripts =
      config::scripts_run_by(hook.arguments, workspace, environment.get("HOME"));
  for (const Path& script : scripts) {
    if (access(script.c_str(), F_OK) != 0)
      return problem(script, " is missing", "create it, or fix the hook");
  }
  const std::string& program = hook.arguments.front();
  if (contains(program, "/")) {
    const Path file = (workspace / program).lexically_normal();
    if (os::is_executable(file)) return std::nullopt;
    return problem(file, " is not executable", "run chmod +x on it");
  }
  const std::string path = environment.get("PATH");
  if (std::ranges::any_of(split(path.empty() ? "/bin:/usr/bin" : path, ":"), [&](const Path& directory) {
        return os::is_executable(workspace / directory / program);
      }))
    return std::nullopt;
  return problem(concat("'", program, "'"), " is not in PATH",
                 contains(program, " ") ? "put its arguments in args" : "install it, or give its path");
}

}  // namespace

Loaded check_health(const Path& workspace, const os::Environment& environment) {
  Loaded loaded;
  Strings plugin_tools;
  try {
    const config::ProjectTrust trust(workspace, environment, false);
    const extension::Plugins plugins = extension::find_plugins({workspace, environment, trust});
    loaded = load(workspace, environment, trust, plugins);
    for (const extension::Plugin& plugin : plugins) {
      if (!plugin.is_usable()) continue;
      for (const extension::PluginTool& tool : plugin.tools) plugin_tools.push_back(tool.name);
    }
    const bool is_skipped = std::ranges::any_of(loaded.hooks, std::not_fn(&Hook::trusted));
    if (is_skipped && trust.changed_parts().empty()) {
      loaded.problems.push_back(
          {"the project's hooks are skipped, since it is not trusted", "look at them, then run zero trust"});
    }
  } catch (const Error& error) {
    loaded.problems.push_back({error.what(), "correct the file", true});
  }
  std::ranges::move(idle_matchers(loaded.hooks, plugin_tools), std::back_inserter(loaded.problems));
  for (const Hook& hook : loaded.hooks) {
    if (!hook.is_active()) continue;
    if (std::optional<Problem> missing = missing_program(hook, workspace, environment))
      loaded.problems.push_back(std::move(*missing));
  }
  return loaded;
}

Problems idle_matchers(const Hooks& hooks, const Strings& more_tools) {
  Problems problems;
  for (const Hook& hook : hooks) {
    if (!hook.is_active() || can_match(hook, more_tools)) continue;
    problems.push_back(
        {.what = concat("the hook '", hook.id, "' never runs, since nothing fits its matcher '",
                        hook.matcher.text(), "'"),
         .fix = "see MATCHERS in zero-hooks(1)",
         .hook_id = hook.id});
  }
  return problems;
}

}  // namespace zero::hooks
