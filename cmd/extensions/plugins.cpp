#include <nlohmann/json.hpp>

#include "command.hpp"
#include "hooks/document.hpp"
#include "listing.hpp"

namespace zero::cmd {
namespace {

/// Counts a fault in the plugin's hooks as a fault of the plugin, since that too would stop a run.
extension::Item with_hooks_checked(extension::Plugin plugin) {
  plugin.attempt([&] {
    for (const std::string& warning :
         hooks::read_document({{"hooks", json::parse(plugin.hooks)}}, hooks::Scope::plugin).warnings)
      plugin.notes.push_back(concat(plugin.path, ": ", warning));
  });
  return static_cast<const extension::Item&>(plugin);
}

extension::Items checked_plugins(const extension::Plugins& plugins) {
  extension::Items items;
  for (const extension::Plugin& plugin : plugins) items.push_back(with_hooks_checked(plugin));
  return items;
}

Exit list_plugins(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  return survey.list(checked_plugins(extension::find_plugins(survey.search)), "plugins");
}

Exit show_plugin(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const extension::Plugins plugins = extension::find_plugins(survey.search);
  const extension::Items items = checked_plugins(plugins);
  const extension::Item& item = extension::find_item(items, arguments.operands().front(), "plugin");
  Json more = pin_fields(extension::plugin_installed(survey.search), item);
  const Json manifest = json::parse_or_null(plugins.at(&item - items.data()).document);
  if (arguments.has("json")) more["manifest"] = manifest;
  survey.show(item, more, arguments.has("json") || manifest.is_null() ? "" : json::pretty(manifest));
  return Exit::done;
}

Exit add_plugin(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  return survey.install_item(
      extension::plugin_installed(survey.search), extension::plugin_manifest,
      [](extension::Item item) { return with_hooks_checked(extension::read_plugin(std::move(item))); });
}

Exit remove_plugin(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  return survey.remove_item(extension::plugin_installed(survey.search),
                            checked_plugins(extension::find_plugins(survey.search)), "plugin");
}

constexpr Command plugin_verbs[]{
    {.name = "list",
     .summary = "list the plugins, and what is wrong with them (the default)",
     .syntax = {.usage = "plugins list [OPTION...]", .options = survey_options},
     .run = list_plugins},
    {.name = "info",
     .summary = "show a plugin's manifest, origin and hash",
     .syntax = {.usage = "plugins info ID [OPTION...]", .options = survey_options, .operands = {1, 1}},
     .run = show_plugin},
    {.name = "add",
     .summary = "copy a plugin from a directory or a git URL, and pin it",
     .syntax = {.usage = "plugins add DIR|URL[#TAG] [OPTION...]",
                .options = shelve_options,
                .operands = {1, 1, HintKind::directories}},
     .run = add_plugin},
    {.name = "remove",
     .summary = "remove one of your plugins (also: rm)",
     .syntax = {.usage = "plugins remove ID [--json]", .options = unshelve_options, .operands = {1, 1}},
     .run = remove_plugin,
     .alias = "rm"},
};

}  // namespace

extern const Command plugins_command{
    .name = "plugins",
    .summary = "add bundles of tools, hooks, skills and commands",
    .syntax =
        {.description =
             R"(A plugin is a directory with a plugin.json, in ~/.config/zero/plugins or a trusted project's .zero/plugins.
Its tools run in the sandbox, and need --auto medium or --allow TOOL. Its hooks run as you, outside the
sandbox, so read a plugin before you add it. If one changes after it was added, runs stop with status 3.)",
         .examples = "zero plugins add https://example.com/team/lint.git#v1.2\nzero plugins info lint\n"
                     "zero exec --allow lint_check \"what does the linter say?\""},
    .verbs = plugin_verbs,
    .default_verb = "list",
    .alias = "plugin",
};

}  // namespace zero::cmd
