#pragma once

#include <vector>

#include "config/directories.hpp"
#include "config/trust.hpp"
#include "extension/front_matter.hpp"

// What commands, skills, specialists and plugins have in common: where they are found, and which one wins.
namespace zero::extension {

struct SearchContext {
  Path workspace;
  const os::Environment& environment;
  const config::ProjectTrust& trust;
  config::Warn warn;
  bool impersonal = false;   ///< leaves out the user's own commands, skills and specialists
  bool for_listing = false;  ///< only then are the files of a project that is not trusted read

  config::Directories directories() const { return config::Directories(environment); }
};

enum class ItemSource { project, user, builtin };

std::string_view name_of(ItemSource source);

struct Item {
  std::string name;
  std::string description;
  ItemSource source = ItemSource::user;
  Path path;           ///< of its manifest; empty if it is built in
  std::string plugin;  ///< the one that brings it, if any
  bool trusted = true;
  bool is_claudes = false;      ///< it lies in .claude, and follows the defaults of Claude Code
  bool needs_no_trust = false;  ///< like AGENTS.md, it is only text for the model
  bool enabled = true;
  bool shadowed = false;
  FrontMatterFile manifest;
  std::string fault;  ///< why it can't be used
  Strings notes;      ///< what it shadows, and the keys that have no effect

  bool is_usable() const { return trusted && enabled && !shadowed && fault.empty(); }
  /// Call it before the item is used. It prints the item's warnings, and throws its fault (Exit::setup).
  void require_usable(const config::Warn& warn) const;
  /// Runs `read`, and stores what it throws as the item's fault.
  void attempt(const std::function<void()>& read);
};
using Items = std::vector<Item>;

/// Whether it may name a file, and be typed as one word.
bool is_valid_name(std::string_view name);

/// An item with only its path and trust filled in, for each entry of the project's directory `.zero/PART`, of
/// its like in .claude, and then of the user's directories. The entries are NAME.md, or with `inner` the
/// files NAME/INNER.
Items find_items(const SearchContext& search, const std::string& part,
                 const std::vector<Path>& user_directories, std::string_view inner = "");

/// The same for the project's .agents/skills. Add these last, so that none shadows a skill that the user
/// chose.
void add_shared_skills(Items& items, const SearchContext& search, std::string_view inner);

/// `keys` has spaces between them.
void note_if_unknown(Item& item, const std::string& key, std::string_view keys);
/// Reads its Markdown file. `keys` are those that its front matter may have; if "name" is the first, that one
/// takes the place of the file's name.
void read_markdown(Item& item, std::string_view keys);

/// Of those with one name, the first that is trusted wins.
void mark_shadowed(Items& items);

/// The one that wins. If there is none, that is an Error (Exit::usage) about this kind of thing.
const Item& find_item(const Items& items, std::string_view name, std::string_view kind);

}  // namespace zero::extension
