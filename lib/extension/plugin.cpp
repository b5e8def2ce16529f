#include "extension/plugin.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "config/load.hpp"

namespace zero::extension {
namespace {

constexpr int plugin_schema_version = 1;

class PluginReader {
 public:
  explicit PluginReader(Plugin& plugin)
      : plugin_(plugin), root_(std::filesystem::weakly_canonical(plugin.directory())) {}

  void read(const Json& document) {
    if (!document.is_object()) throw Error("expected a JSON object");
    if (json::count(document, "schemaVersion") != plugin_schema_version)
      throw Error(concat("its schemaVersion is ", json::dump(json::member(document, "schemaVersion")),
                         ", and this zero reads ", plugin_schema_version));
    note_unknown(
        document,
        "schemaVersion id name version description enabled tools prompts skills hooks author license "
        "keywords homepage interface $schema");
    plugin_.name = name_at(document, "id");
    plugin_.description = json::text(document, document.contains("description") ? "description" : "name");
    plugin_.document = json::dump(document);
    const Json& enabled = json::member(document, "enabled");
    if (!enabled.is_null() && !enabled.is_boolean()) throw Error("enabled must be true or false");
    plugin_.enabled = enabled != false;
    for_each(document, "tools", [&](const Json& entry) { add_tool(entry); });
    for_each(document, "prompts", [&](const Json& entry) { plugin_.commands.push_back(item_of(entry, "")); });
    for_each(document, "skills",
             [&](const Json& entry) { plugin_.skills.push_back(item_of(entry, "SKILL.md")); });
    Json hooks = Json::array();
    for_each(document, "hooks", [&](const Json& entry) { hooks.push_back(hook_of(entry)); });
    plugin_.hooks = json::dump(hooks);
  }

 private:
  static void for_each(const Json& document, const char* key, const std::function<void(const Json&)>& take) {
    const Json& list = json::member(document, key);
    if (!list.is_null() && !list.is_array()) throw Error(concat(key, " must be a list"));
    for (size_t i = 0; i < list.size(); ++i) {
      try {
        take(list[i]);
      } catch (const Error& error) {
        throw Error(concat(key, "[", i, "]: ", error.what()));
      }
    }
  }

  static std::string name_at(const Json& object, const char* key) {
    if (is_valid_name(json::text(object, key))) return json::text(object, key);
    throw Error(concat("its ", key, " must be up to 64 letters, digits, '.', '_' and '-'"));
  }

  void note_unknown(const Json& object, std::string_view keys) {
    for (const auto& field : object.items()) note_if_unknown(plugin_, field.key(), keys);
  }

  void add_tool(const Json& entry) {
    const Json& schema = json::member(entry, "inputSchema");
    PluginTool tool{name_at(entry, "name"), json::text(entry, "description"),
                    schema.is_null() ? "{}" : json::dump(schema), arguments_of(entry)};
    note_unknown(entry, "name command args description inputSchema permission");
    const Json& permission = json::member(entry, "permission");
    if (!permission.is_null() && permission != "allow" && permission != "prompt" && permission != "deny")
      throw Error("its permission must be allow, prompt or deny");
    if (permission != "deny") plugin_.tools.push_back(std::move(tool));
  }

  Json hook_of(Json entry) const {
    const std::string name = name_at(entry, "name");
    const Strings arguments = arguments_of(entry);
    entry["id"] = concat(plugin_.name, ".", name);
    entry["command"] = arguments.front();
    entry["args"] = Strings(arguments.begin() + 1, arguments.end());
    return entry;
  }

  Item item_of(const Json& entry, std::string_view inner) {
    const std::string name = name_at(entry, "name");
    note_unknown(entry, "name path description");
    const Path path = (root_ / with_root(json::text(entry, "path"))).lexically_normal();
    if (json::text(entry, "path").empty() || !is_within(path, root_))
      throw Error("its path must lead to a file in the plugin's directory");
    std::error_code absent;
    return {.name = name,
            .description = json::text(entry, "description"),
            .source = plugin_.source,
            .path = std::filesystem::is_directory(path, absent) ? path / inner : path,
            .plugin = plugin_.name};
  }

  /// A plugin's tool starts in the workspace, so its own program or script is given by its absolute path.
  Strings arguments_of(const Json& entry) const {
    if (trim(json::text(entry, "command")).empty()) throw Error("it has no command");
    Strings arguments{with_root(json::text(entry, "command"))};
    for_each(entry, "args", [&](const Json& argument) {
      if (!argument.is_string()) throw Error("expected a string");
      arguments.push_back(with_root(argument.get<std::string>()));
    });
    if (contains(arguments[0], "/")) arguments[0] = (root_ / arguments[0]).lexically_normal();
    if (std::error_code absent;
        arguments.size() > 1 && std::filesystem::is_regular_file(root_ / arguments[1], absent))
      arguments[1] = (root_ / arguments[1]).lexically_normal();
    return arguments;
  }

  std::string with_root(std::string_view text) const {
    return replace_all(text, "${AGENT_PLUGIN_ROOT}", root_.native());
  }

  Plugin& plugin_;
  Path root_;
};

}  // namespace

InstallDirectory plugin_installed(const SearchContext& search) {
  return {search.directories().config / "plugins", "plugins.lock"};
}

Plugin read_plugin(Item item) {
  Plugin plugin{std::move(item)};
  plugin.attempt([&] { PluginReader(plugin).read(config::read_json_file(plugin.path)); });
  return plugin;
}

Plugins find_plugins(const SearchContext& search) {
  const InstallDirectory installed = plugin_installed(search);
  Plugins plugins;
  for (Item& item : find_items(search, "plugins", {installed.directory}, plugin_manifest)) {
    Plugin& plugin = plugins.emplace_back(read_plugin(std::move(item)));
    if (plugin.source == ItemSource::user)
      plugin.attempt([&] { installed.lock_file().require_intact(plugin.directory().filename()); });
  }
  Items standings(plugins.begin(), plugins.end());
  mark_shadowed(standings);
  for (size_t i = 0; i < plugins.size(); ++i) static_cast<Item&>(plugins[i]) = std::move(standings[i]);
  return plugins;
}

void add_from_plugins(Items& items, const Plugins& plugins, Items Plugin::*kind,
                      const SearchContext& search) {
  for (const Plugin& plugin : plugins) {
    if (plugin.is_usable() && !(search.impersonal && plugin.source == ItemSource::user))
      items.insert(items.end(), (plugin.*kind).begin(), (plugin.*kind).end());
  }
}

}  // namespace zero::extension
