#include "run/place.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "undo/head.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/git_objects.hpp"
#include "workspace/resolve.hpp"
#include "workspace/secret_names.hpp"

namespace zero::run {
namespace {

constexpr size_t longest_name_cells = 60;
constexpr size_t most_top_names = 60;
constexpr size_t most_inner_names = 24;
constexpr size_t largest_tree_text = 1000;
constexpr size_t most_changed_names = 10;
/// About 500 files, whose status takes a millisecond.
constexpr uintmax_t largest_compared_index = 48 * KiB;
constexpr size_t most_hashed_bytes = 256 * KiB;

constexpr std::pair<const char*, const char*> git_operations[]{
    {"rebase-merge", "rebase"},          {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
    {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},  {"BISECT_LOG", "bisection"}};

/// Whoever made the repository chose these names, so none may start a line of its own.
std::string shown_name(std::string_view name) {
  return utf8::one_line(name, longest_name_cells);
}

/// Nothing if that isn't cheap to learn.
std::optional<Strings> unstaged_changes(const Path& checkout) {
  std::error_code absent;
  if (std::filesystem::file_size(workspace::git_directory_of(checkout) / "index", absent) >
      largest_compared_index)
    return std::nullopt;
  Strings changed;
  size_t entries = 0;
  size_t hashed = 0;
  workspace::visit_git_index(checkout, [&](const workspace::IndexEntry& entry) {
    ++entries;
    if (!S_ISREG(entry.mode) || entry.stage > 1) return;
    const Path path = checkout / entry.path;
    os::Stat status{};
    bool differs = lstat(path.c_str(), &status) != 0 || status.st_size != entry.size;
    if (!differs && status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec != entry.modified_ns &&
        (hashed += entry.size) <= most_hashed_bytes)
      differs =
          workspace::git_object_id(os::read_or_empty(path), entry.object.size()) != to_hex(entry.object);
    if (differs) changed.push_back(shown_name(entry.path));
  });
  return entries > 0 && hashed <= most_hashed_bytes ? std::optional(changed) : std::nullopt;
}

std::vector<os::DirectoryEntry> first_entries(const Path& directory, size_t most) {
  if (access(directory.c_str(), R_OK | X_OK) != 0) return {};
  std::vector<os::DirectoryEntry> entries = os::list_directory(directory, most + 1);
  std::erase_if(entries, [](const os::DirectoryEntry& entry) { return entry.name == ".git"; });
  return entries;
}

std::string name_with_mark(const os::DirectoryEntry& entry) {
  return concat(shown_name(entry.name), entry.type == os::EntryType::directory ? "/" : "");
}

}  // namespace

std::string operating_system() {
  const std::string release = "\n" + os::read_or_empty("/etc/os-release");
  constexpr std::string_view key = "\nPRETTY_NAME=";
  const size_t at = release.find(key);
  const std::string distribution =
      at == npos ? ""
                 : shown_name(replace_all(cut(release.substr(at + key.size()), '\n').first, "\"", "")) + ", ";
  utsname kernel{};
  uname(&kernel);
  return concat(distribution, "Linux ", static_cast<const char*>(kernel.machine));
}

std::string local_date() {
  const time_t now = time(nullptr);
  tm local{};
  localtime_r(&now, &local);
  std::array<char, 100> text{};
  return {text.data(), strftime(text.data(), text.size(), "%Y-%m-%d, a %A, in the zone %Z (%z)", &local)};
}

std::string git_state(const Path& directory) {
  const std::optional<Path> checkout = workspace::checkout_top(directory);
  if (!checkout) return "";
  const undo::Head head = undo::Head::of(*checkout);
  constexpr std::string_view branches = "refs/heads/";
  std::string state = head.branch.starts_with(branches)
                          ? "on the branch " + shown_name(head.branch.substr(branches.size()))
                          : "with a detached HEAD";
  if (*checkout != directory) state += concat(", with its top at ", *checkout);
  const Path git_directory = workspace::git_directory_of(*checkout);
  for (const auto& [sign, operation] : git_operations) {
    if (access((git_directory / sign).c_str(), F_OK) == 0)
      state += concat(", in the middle of a ", operation);
  }
  std::optional<Strings> changed = unstaged_changes(*checkout);
  if (!changed) return state;
  if (changed->size() > most_changed_names) {
    changed->resize(most_changed_names);
    changed->emplace_back("and more");
  }
  return concat(state,
                changed->empty() ? "; no unstaged changes" : "; unstaged changes in " + join(*changed, " "));
}

std::string top_of_tree(const Path& directory) {
  const std::vector<os::DirectoryEntry> entries = first_entries(directory, most_top_names);
  Strings names;
  size_t size = 0;
  for (const os::DirectoryEntry& entry : entries) {
    if (size > largest_tree_text) break;
    size += names.emplace_back(name_with_mark(entry)).size() + 1;
  }
  if (entries.size() >= most_top_names || names.size() < entries.size())
    return join(names, " ") + " and more";
  for (size_t i = 0; i < entries.size(); ++i) {
    const std::string& name = entries[i].name;
    if (entries[i].type != os::EntryType::directory || name.starts_with('.') ||
        workspace::is_dependency_directory(directory, name))
      continue;
    Strings inner;
    for (const os::DirectoryEntry& entry : first_entries(directory / name, most_inner_names))
      inner.push_back(name_with_mark(entry));
    const std::string list = concat("{", join(inner, ","), "}");
    if (inner.size() > most_inner_names || size + list.size() > largest_tree_text) continue;
    size += list.size();
    names[i] += list;
  }
  return names.empty() ? "none" : join(names, " ");
}

}  // namespace zero::run
