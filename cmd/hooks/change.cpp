#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "hooks/editor.hpp"
#include "hooks/health.hpp"
#include "os/stdio.hpp"
#include "verbs.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd::hook_verbs {
namespace {

Path workspace_given(const Arguments& arguments) {
  return workspace::existing_directory(arguments.value("cwd").value_or("."));
}

hooks::HooksFileEditor editor_for(const Arguments& arguments, const os::Environment& environment) {
  return {arguments.has("user") ? hooks::Scope::user : hooks::Scope::project, workspace_given(arguments),
          environment};
}

Exit report(const Arguments& arguments, const hooks::HooksFileEditor& editor, std::string_view action) {
  const std::string& id = arguments.operands().front();
  os::print(arguments.has("json")
                ? json::pretty({{"id", id}, {"action", action}, {"file", editor.file().native()}}) + '\n'
                : concat(editor.file(), ": ", action, " '", id, "'\n"));
  return Exit::done;
}

std::string required(const Arguments& arguments, std::string_view option) {
  if (!arguments.has(option))
    throw Error(Exit::usage, concat("--", option, " is missing; see zero hooks add --help"));
  return *arguments.value(option);
}

/// A hook entry is not run by a shell, so a line such as "make test" is stored as an argument of `sh -c`.
Strings command_given(const Arguments& arguments) {
  const std::string command = required(arguments, "command");
  std::error_code absent;
  if (!arguments.has("arg") && !trim(command).empty() &&
      command.find_first_of(" \t\n|&;<>()$`~'\"") != npos &&
      !std::filesystem::is_regular_file(workspace_given(arguments) / command, absent))
    return {"sh", "-c", command};
  Strings words = arguments.values("arg");
  words.insert(words.begin(), command);
  return words;
}

hooks::Hook hook_given(const Arguments& arguments) {
  try {
    return {.id = arguments.operands().front(),
            .event = hooks::parse_event(required(arguments, "event")),
            .matcher = hooks::Matcher(arguments.value("matcher").value_or("")),
            .arguments = command_given(arguments),
            .timeout = arguments.duration("timeout").value_or(hooks::default_timeout),
            .name = arguments.value("name").value_or(""),
            .description = arguments.value("description").value_or("")};
  } catch (const Error& error) {
    throw Error(Exit::usage, error.what());
  }
}

Exit set_enabled(const Arguments& arguments, const os::Environment& environment, bool enabled) {
  const hooks::HooksFileEditor editor = editor_for(arguments, environment);
  editor.set_enabled(arguments.operands().front(), enabled);
  return report(arguments, editor, enabled ? "enabled" : "disabled");
}

}  // namespace

Exit add(const Arguments& arguments, const os::Environment& environment) {
  const hooks::Hook hook = hook_given(arguments);
  const hooks::HooksFileEditor editor = editor_for(arguments, environment);
  const bool replaced = editor.add(hook);
  for (const hooks::Problem& problem :
       hooks::check_health(workspace_given(arguments), environment).problems) {
    if (problem.hook_id == hook.id) os::print_note("zero: " + problem.message());
  }
  return report(arguments, editor, replaced ? "replaced" : "added");
}

Exit remove(const Arguments& arguments, const os::Environment& environment) {
  const hooks::HooksFileEditor editor = editor_for(arguments, environment);
  editor.remove(arguments.operands().front());
  return report(arguments, editor, "removed");
}

Exit enable(const Arguments& arguments, const os::Environment& environment) {
  return set_enabled(arguments, environment, true);
}

Exit disable(const Arguments& arguments, const os::Environment& environment) {
  return set_enabled(arguments, environment, false);
}

}  // namespace zero::cmd::hook_verbs
