#include "hooks/tool_names.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "extension/specialist.hpp"
#include "tools/builtin.hpp"
#include "tools/patch.hpp"
#include "workspace/resolve.hpp"

namespace zero::hooks {
namespace {

/// Our name for an MCP tool doesn't tell where the server's ends, so the first underscore is taken for that.
std::string shared_name(const std::string& tool) {
  if (const std::string_view aliases = tools::traits_of(tool).aliases; !aliases.empty())
    return std::string(cut(aliases, ' ').first);
  const auto [prefix, rest] = cut(tool, '_');
  return prefix == "mcp" ? concat("mcp__", cut(rest, '_').first, "__", cut(rest, '_').second) : tool;
}

/// Resolves links, so that a hook that guards a file can't be bypassed through another name.
std::string true_path(const Path& directory, const std::string& path) {
  return workspace::resolve(directory / path).path;
}

std::string lines_without(char kind, const tools::FilePatch& patch) {
  std::string text;
  for (const tools::Hunk& hunk : patch.hunks) {
    for (const tools::HunkLine& line : hunk.lines) {
      if (line.kind != kind) text += concat(chomp(line.text), "\n");
    }
  }
  return text;
}

std::vector<tools::FilePatch> patches_in(const Json& arguments) {
  try {
    return tools::parse_patch(json::text(arguments, "patch"));
  } catch (const Error&) {
    return {};  // the tool will say why, and change nothing
  }
}

}  // namespace

Strings names_of_tool(const std::string& tool) {
  return split(concat(tool, " ", shared_name(tool), " ", tools::traits_of(tool).aliases), " ");
}

Strings names_of_file_change() {
  return {"Write", "Edit"};
}

void refuse_misspelt_tools(std::string_view matcher) {
  Strings known;
  for (const ToolTraits& tool : tools::all_traits())
    std::ranges::copy(names_of_tool(std::string(tool.name)), std::back_inserter(known));
  const auto is_known = [&](std::string_view name) { return std::ranges::find(known, name) != known.end(); };
  if (const auto [name, rest] = cut(matcher, '('); is_known(name) && !rest.empty() && !rest.ends_with('?'))
    throw Error(concat("a matcher sees only the tool's name; write '", name,
                       "', and test the arguments in the hook"));
  for (const std::string& name : split(matcher, "|, ")) {
    if (is_known(name) || extension::has_no_counterpart(name) || name.find_first_of("*.^$()[]?+\\") != npos)
      continue;
    if (const std::string hint = spelling_hint(name, known); !hint.empty())
      throw Error(concat("there is no tool '", name, "'", hint, " (if there is, write ^", name, "$)"));
  }
}

Json shown_arguments(const std::string& tool, Json arguments) {
  if (tools::reaches_shell(tool)) arguments["command"] = tools::script_of(tool, arguments);
  // A guard that reads one edit's text must see that of a whole list.
  for (const Json& edit : tool == "edit_file" ? Json(json::items(arguments, "edits")) : Json()) {
    for (const char* name : {"old_string", "new_string"})
      arguments[name] = concat(json::text(arguments, name), json::text(edit, name), "\n");
  }
  return arguments;
}

Json shared_call(const std::string& tool, const Json& arguments, const Path& workspace) {
  const auto [our_name, their_name] = tools::traits_of(tool).renamed_argument;
  Json input = tools::reaches_shell(tool) ? arguments : shown_arguments(tool, arguments);
  if (const std::string ours(our_name); !ours.empty() && input.contains(ours)) {
    input[std::string(their_name)] =
        their_name == "file_path" ? Json(true_path(workspace, json::text(arguments, ours))) : arguments[ours];
    input.erase(ours);
  }
  if (tools::reaches_shell(tool)) input["command"] = tools::script_of(tool, arguments);
  return {{"tool_name", shared_name(tool)}, {"tool_input", std::move(input)}};
}

std::vector<Json> shared_calls_by_file(const std::string& tool, const Json& arguments,
                                       const Path& workspace) {
  std::vector<Json> calls;
  if (tool != "apply_patch") return calls;
  const auto add = [&](const char* name, const std::string& path, Json input) {
    input["file_path"] = true_path(workspace / json::text(arguments, "cwd"), path);
    calls.push_back(Json{{"tool_name", name}, {"tool_input", std::move(input)}});
  };
  for (const tools::FilePatch& patch : patches_in(arguments)) {
    const std::string after = lines_without('-', patch);
    if (!patch.from.empty())
      add("Edit", patch.from, {{"old_string", lines_without('+', patch)}, {"new_string", after}});
    if (!patch.to.empty() && patch.to != patch.from) add("Write", patch.to, {{"content", after}});
  }
  return calls;
}

Json as_own_call(Json view, const Path& workspace) {
  const Path path = json::text(view["tool_input"], "file_path");
  view["tool"] = view["tool_name"] == "Write" ? "write_file" : "edit_file";
  view["args"] = view["tool_input"];
  view["args"].erase("file_path");
  view["args"]["path"] = (is_within(path, workspace) ? path.lexically_relative(workspace) : path).native();
  return view;
}

std::string argument_for(std::string_view tool, const std::string& field) {
  const auto [our_name, their_name] = tools::traits_of(tool).renamed_argument;
  return field == their_name ? std::string(our_name) : field;
}

}  // namespace zero::hooks
