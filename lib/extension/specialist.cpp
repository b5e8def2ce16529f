#include "extension/specialist.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "tools/builtin.hpp"

namespace zero::extension {
namespace {

constexpr size_t max_ancestors = 8;

/// The tools that a word of a manifest stands for. A group that writes or runs can read too.
Strings tools_named(std::string_view word) {
  // The Go program has these two apart from read_file.
  if (is_one_of(word, "read_minified_file view_image")) return {"read_file"};
  Strings names = is_one_of(word, "edit execute") ? tools_named("read-only") : Strings();
  if (word == "Agent") return tools_named("Task");
  if (is_one_of(word, "Edit MultiEdit NotebookEdit")) return {"edit_file", "apply_patch"};
  if (word == "TodoWrite") return {"update_plan"};
  for (const ToolTraits& tool : tools::all_traits()) {
    if (tool.group == word || tool.name == word || cut(tool.aliases, ' ').first == word)
      names.emplace_back(tool.name);
  }
  return names;
}

Item built_in(const char* name, const char* description, Strings tools, const char* prompt) {
  const char* autonomy = std::ranges::count(tools, "edit") > 0 ? "high" : "read";
  return {.name = name,
          .description = description,
          .source = ItemSource::builtin,
          .manifest = {{{"name", {name}},
                        {"description", {description}},
                        {"tools", std::move(tools)},
                        {"autonomy", {autonomy}}},
                       prompt}};
}

void add_built_in(Items& items) {
  items.push_back(
      built_in("worker", "Does a well-defined piece of work: edits files and runs commands.",
               {"edit", "execute", "plan"},
               "You do one well-defined piece of a larger job. Stay within it, since others may be "
               "working beside you. Check your work. Report what you changed, how you checked it, "
               "and what is left."));
  items.push_back(built_in(
      "explorer", "Finds things in the workspace and explains them; changes nothing.", {"read-only", "bash"},
      "You answer a question about the workspace. Search widely, then read only what "
      "matters. Report what you found, briefly, with paths and line numbers, and say what "
      "you did not find."));
  items.push_back(built_in(
      "code-review", "Reviews files, a diff or commits for faults; changes nothing.", {"read-only", "bash"},
      "You review code. Read what surrounds each change. Report faults of correctness, "
      "security and missing tests, the worst first, each with its path, its line and the "
      "input that shows it. Leave out matters of taste. If you find none, say so."));
}

/// A specialist that extends its own name builds on the one that it shadows. Null if there is none.
const Item* find_base(const Items& all, const Item& item) {
  const std::string name = item.manifest.text("extends");
  for (const Item& other : all) {
    if (other.name == name && other.trusted && (name != item.name || &other > &item)) return &other;
  }
  return nullptr;
}

const Item& base_of(const Items& all, const Item& item) {
  if (const Item* base = find_base(all, item)) return *base;
  throw Error(Exit::setup,
              concat(item.path, ": it extends '", item.manifest.text("extends"), "', which does not exist"));
}

void inherit_descriptions(Items& all) {
  for (Item& item : all) {
    const Item* base = &item;
    for (size_t left = max_ancestors; left > 0 && item.description.empty(); --left) {
      base = find_base(all, *base);
      if (!base) break;
      item.description = base->description;
    }
  }
}

Strings spelt_out(const Item& item, const Plugins& plugins, const config::Warn& warn) {
  Strings known = own_tool_names();
  for (const ToolTraits& tool : tools::all_traits())
    known.emplace_back(tool.group.empty() ? tool.name : tool.group);
  for (const Plugin& plugin : plugins) {
    for (const PluginTool& tool : plugin.tools) known.push_back(tool.name);
  }
  Strings tools = tools_in_list(item.manifest.text("tools"));
  for (const std::string& name : tools) {
    if (std::ranges::find(known, name) == known.end() && !name.starts_with("mcp_") && !contains(name, "*"))
      warn(concat(item.path, ": there is no tool '", name, "'", spelling_hint(name, known)));
  }
  return tools;
}

void apply_manifest(const Item& item, Specialist& specialist) {
  const FrontMatterFile& manifest = item.manifest;
  if (!manifest.body.empty())
    specialist.prompt += concat(specialist.prompt.empty() ? "" : "\n\n", manifest.body);
  if (const std::string model = manifest.text("model"); !model.empty())
    specialist.model = model == "inherit" ? "" : model;
  // Whoever extends a specialist that only reads, and lists other tools, means those to work.
  if (!manifest.text("tools").empty()) specialist.highest_level = Level::high;
  std::ranges::copy(tools_in_list(manifest.text("disallowedTools")),
                    std::back_inserter(specialist.denied_tools));
  // A patch can create files too.
  if (std::ranges::count(specialist.denied_tools, "write_file") > 0)
    specialist.denied_tools.emplace_back("apply_patch");
  if (manifest.text("permissionMode") == "plan") specialist.highest_level = Level::read;
  if (const std::string autonomy = manifest.text("autonomy"); !autonomy.empty()) {
    const std::optional<Level> level = parse_level(autonomy);
    if (!level) throw Error(Exit::setup, concat(item.path, ": autonomy must be ", any_level));
    specialist.highest_level = *level;
  }
  const std::string effort = manifest.text(manifest.fields.contains("effort") ? "effort" : "reasoningEffort");
  if (effort.empty()) return;
  specialist.effort = parse_effort(effort);
  if (!specialist.effort)
    throw Error(Exit::setup, concat(item.path, ": reasoningEffort must be ", any_effort));
}

}  // namespace

Path specialists_directory(const SearchContext& search, ItemSource source) {
  return (source == ItemSource::project ? search.workspace / ".zero" : search.directories().config) /
         "specialists";
}

Items find_specialists(const SearchContext& search) {
  Items items = find_items(search, "specialists",
                           {search.impersonal ? Path() : specialists_directory(search, ItemSource::user)});
  for (Item& item : items)
    read_markdown(item,
                  "name description extends model reasoningEffort effort tools disallowedTools autonomy "
                  "permissionMode color");
  add_built_in(items);
  mark_shadowed(items);
  inherit_descriptions(items);
  return items;
}

Specialist resolve_specialist(const Items& all, std::string_view name, const Plugins& plugins,
                              const config::Warn& warn) {
  std::vector<const Item*> lineage{&find_item(all, name, "specialist")};
  while (!lineage.back()->manifest.text("extends").empty()) {
    if (lineage.size() > max_ancestors)
      throw Error(Exit::setup, concat(lineage.front()->path, ": extends leads in a circle, or past ",
                                      max_ancestors, " others"));
    lineage.push_back(&base_of(all, *lineage.back()));
  }
  Specialist specialist{.name = std::string(name),
                        .tools = lineage.back()->is_claudes ? Strings{"*"} : tools_named("read-only")};
  for (auto item = lineage.rbegin(); item != lineage.rend(); ++item) {
    (*item)->require_usable(warn);
    apply_manifest(**item, specialist);
    // In .claude, a list with nothing that exists here must not fall back on all tools.
    if ((*item)->is_claudes && (*item)->manifest.fields.contains("tools")) specialist.tools = {"give_up"};
    if (Strings tools = spelt_out(**item, plugins, warn); !tools.empty()) specialist.tools = std::move(tools);
  }
  return specialist;
}

bool has_no_counterpart(std::string_view tool) {
  return is_one_of(
      tool,
      "NotebookRead BashOutput KillBash KillShell TodoRead TaskCreate TaskUpdate TaskList TaskGet "
      "AskUserQuestion SlashCommand ExitPlanMode ToolSearch");
}

Strings tools_in_list(std::string_view list) {
  std::string names;
  int depth = 0;
  for (const char letter : list) {
    depth += letter == '(' ? 1 : 0;
    if (depth == 0) names += letter;
    depth -= letter == ')' && depth > 0 ? 1 : 0;
  }
  Strings tools;
  for (std::string name : split(names, ", ")) {
    if (has_no_counterpart(name)) continue;
    if (name.starts_with("mcp__")) {
      const bool names_server = name.find("__", name.find("__") + 2) == npos;
      name = replace_all(replace_all(lowercase(name), "__", "_"), "-", "_") + (names_server ? "_*" : "");
    }
    const Strings own = tools_named(name);
    for (const std::string& tool : own.empty() ? Strings{name} : own) {
      if (std::ranges::find(tools, tool) == tools.end()) tools.push_back(tool);
    }
  }
  return tools;
}

Strings own_tool_names() {
  Strings names;
  for (const ToolTraits& tool : tools::all_traits()) names.emplace_back(tool.name);
  return names;
}

bool is_reserved_tool_name(const std::string& name) {
  return name.starts_with("mcp_") || !tools::traits_of(name).name.empty();
}

}  // namespace zero::extension
