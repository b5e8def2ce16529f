#pragma once

#include "extension/install_directory.hpp"
#include "extension/item.hpp"

namespace zero::extension {

constexpr const char* plugin_manifest = "plugin.json";

struct PluginTool {
  std::string name;
  std::string description;
  std::string parameters;  ///< a JSON Schema
  Strings arguments;       ///< the program first
};

/// A directory with a plugin.json. Its name is that file's `id`.
struct Plugin : Item {
  std::string document;  ///< the file, as compact JSON
  std::vector<PluginTool> tools;
  Items skills;    ///< their files are not read yet
  Items commands;  ///< likewise
  /// A list as in hooks.json, with the plugin's paths filled in.
  std::string hooks = "[]";

  Path directory() const { return path.parent_path(); }
};
using Plugins = std::vector<Plugin>;

InstallDirectory plugin_installed(const SearchContext& search);
/// Reads the manifest at the item's path.
Plugin read_plugin(Item item);
/// The project's and then the user's, usable or not.
Plugins find_plugins(const SearchContext& search);
/// Adds what the usable ones bring of a kind, such as &Plugin::skills.
void add_from_plugins(Items& items, const Plugins& plugins, Items Plugin::*kind, const SearchContext& search);

}  // namespace zero::extension
