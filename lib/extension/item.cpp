#include "extension/item.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/enum_names.hpp"
#include "base/error.hpp"
#include "os/file.hpp"

namespace zero::extension {
namespace {

constexpr size_t max_items_in_directory = 1000;
constexpr EnumNames<ItemSource, 3> source_names{{"project", "user", "builtin"}};

void add_directory(Items& items, const Path& directory, std::string_view inner, const Item& standing) {
  std::error_code absent;
  if (!std::filesystem::is_directory(directory, absent)) return;
  const std::vector<os::DirectoryEntry> entries = os::list_directory(directory, max_items_in_directory + 1);
  if (entries.size() > max_items_in_directory)
    throw Error(Exit::setup, concat(directory, " has more than ", max_items_in_directory, " entries"));
  for (const os::DirectoryEntry& entry : entries) {
    const Path path = inner.empty() ? directory / entry.name : directory / entry.name / inner;
    // Claude Code lets its commands and agents be sorted into directories.
    if (standing.is_claudes && inner.empty() && entry.type == os::EntryType::directory)
      add_directory(items, path, inner, standing);
    if (entry.name.starts_with('.') ||
        !(inner.empty() ? path.extension() == ".md" : std::filesystem::exists(path, absent)))
      continue;
    Item& item = items.emplace_back(standing);
    item.name = inner.empty() ? path.stem().native() : entry.name;
    item.path = path;
  }
}

std::string whereabouts(const Item& item) {
  return item.path.empty() ? "the built-in one" : item.path.native();
}

}  // namespace

std::string_view name_of(ItemSource source) {
  return source_names.of(source);
}

void Item::require_usable(const config::Warn& warn) const {
  if (!fault.empty()) throw Error(Exit::setup, fault);
  for (const std::string& note : notes) warn(note);
}

void Item::attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    fault = contains(error.what(), path.native()) ? error.what() : concat(path, ": ", error.what());
  }
}

bool is_valid_name(std::string_view name) {
  return !name.empty() && name.size() <= 64 && ascii::is_alnum(name.front()) &&
         std::ranges::all_of(name, [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "._-"); });
}

Items find_items(const SearchContext& search, const std::string& part,
                 const std::vector<Path>& user_directories, std::string_view inner) {
  Items items;
  const bool trusted = search.trust.allows(part);
  if (trusted || search.for_listing)
    add_directory(items, search.workspace / ".zero" / part, inner,
                  {.source = ItemSource::project, .trusted = trusted});
  const std::string claudes = concat(".claude/", part == "specialists" ? "agents" : part);
  if (const bool allowed = search.trust.allows(claudes); part != "plugins" && (allowed || search.for_listing))
    add_directory(items, search.workspace / claudes, inner,
                  {.source = ItemSource::project, .trusted = allowed, .is_claudes = true});
  for (const Path& directory : user_directories) {
    if (directory.is_absolute()) add_directory(items, directory, inner, {});  // with no home, it is relative
  }
  return items;
}

void add_shared_skills(Items& items, const SearchContext& search, std::string_view inner) {
  Items found;
  try {
    add_directory(found, search.workspace / ".agents/skills", inner,
                  {.source = ItemSource::project, .needs_no_trust = true});
  } catch (const Error& error) {
    search.warn(concat("leaving out the project's shared skills: ", error.what()));  // nobody asked for them
  }
  std::error_code absent;
  const Path workspace = std::filesystem::canonical(search.workspace, absent);
  // A link could put any file of the user's in the prompt.
  std::ranges::copy_if(found, std::back_inserter(items), [&](const Item& skill) {
    const Path real = std::filesystem::canonical(skill.path, absent);
    return is_within(real, workspace) && real.filename() == inner;
  });
}

void note_if_unknown(Item& item, const std::string& key, std::string_view keys) {
  const Strings known = split(keys, " ");
  if (std::ranges::find(known, key) == known.end())
    item.notes.push_back(concat(item.path, ": the key '", key, "' has no effect", spelling_hint(key, known)));
}

void read_markdown(Item& item, std::string_view keys) {
  item.attempt([&] {
    const std::optional<std::string> text = os::read_small_file(item.path, MiB);
    if (!text) throw Error("there is no such file");
    item.manifest = parse_manifest(*text);
  });
  for (const auto& [key, value] : item.manifest.fields) note_if_unknown(item, key, keys);
  const std::string name = item.manifest.text("name");
  if (keys.starts_with("name ") && item.plugin.empty() && !name.empty()) item.name = name;
  if (item.description.empty()) item.description = item.manifest.text("description");
}

void mark_shadowed(Items& items) {
  std::map<std::string, Item*> winners;
  for (Item& item : items) {
    if (!item.trusted) continue;
    const auto [winner, is_new] = winners.emplace(item.name, &item);
    item.shadowed = !is_new;
    // Projects often link one agent's directory to another's.
    if (std::error_code absent;
        is_new || std::filesystem::equivalent(item.path, winner->second->path, absent))
      continue;
    winner->second->notes.push_back(
        concat("'", item.name, "' in ", winner->second->path, " shadows ", whereabouts(item)));
  }
}

const Item& find_item(const Items& items, std::string_view name, std::string_view kind) {
  Strings names;
  const Item* untrusted = nullptr;
  for (const Item& item : items) {
    if (item.name == name && item.trusted) return item;
    if (item.name == name) untrusted = &item;
    if (!item.shadowed) names.push_back(item.name);
  }
  if (untrusted) return *untrusted;
  const std::string hint = spelling_hint(name, names);
  throw Error(Exit::usage,
              concat("there is no ", kind, " '", name, "'",
                     hint.empty() && !names.empty()
                         ? (names.size() == 1 ? "; there is only " : "; there are ") + join(names, ", ")
                         : hint));
}

}  // namespace zero::extension
