#include "undo/manifest.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace zero::undo {
namespace {

/// The kernel stamps files with the time of its last tick, and a tick lasts 10 ms at most.
constexpr Duration few_ticks = 30ms;
/// Some file systems keep times to no better than this.
constexpr Duration coarsest_file_time = 2s;

bool is_racy(const timespec& changed, os::Time since) {
  const Duration margin = changed.tv_nsec == 0 ? coarsest_file_time : few_ticks;
  const os::Time when{std::chrono::nanoseconds(nanoseconds_of(changed))};
  // A time in the future would otherwise stay racy until it came.
  return when > since - margin && when < os::now() + coarsest_file_time;
}

}  // namespace

int64_t nanoseconds_of(const timespec& time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

bool ManifestEntry::matches(const os::Stat& status) const {
  return changed_ns == nanoseconds_of(status.st_ctim) && size == status.st_size && inode == status.st_ino &&
         mode == status.st_mode;
}

void ManifestEntry::observe(const os::Stat& status, os::Time since) {
  if (!matches(status)) {
    content = Content::none;
    unlike_git = false;
  }
  changed_ns = nanoseconds_of(status.st_ctim);
  size = status.st_size;
  inode = status.st_ino;
  owner = status.st_uid;
  group = status.st_gid;
  mode = static_cast<uint16_t>(status.st_mode);
  racy = is_racy(status.st_ctim, since);
}

FileState ManifestEntry::state() const {
  os::Stat status{};
  status.st_mode = mode;
  status.st_uid = owner;
  status.st_gid = group;
  status.st_size = size;
  status.st_ctim = {changed_ns / 1'000'000'000, changed_ns % 1'000'000'000};
  return FileState(status);
}

void ManifestEntry::set_object(std::string_view object) {
  content = Content::in_git;
  object.copy(id.data(), id.size());
}

uint64_t ManifestEntry::copy() const {
  uint64_t number = 0;
  std::memcpy(&number, id.data(), sizeof number);
  return number;
}

void ManifestEntry::set_copy(uint64_t number) {
  content = Content::copied;
  std::memcpy(id.data(), &number, sizeof number);
}

TreeManifest::TreeManifest(Path root_path) : root(std::move(root_path)) {
  add(0, ".", {.mode = S_IFDIR});
}

Path TreeManifest::path_of(uint32_t index) const {
  Path path = root;
  for (const uint32_t step : lineage_of(index)) {
    if (step != 0) path /= name_of(step);
  }
  return path;
}

std::vector<uint32_t> TreeManifest::lineage_of(uint32_t index) const {
  std::vector<uint32_t> lineage{index};
  while (index != 0) lineage.push_back(index = entries[index].parent);
  std::ranges::reverse(lineage);
  return lineage;
}

size_t TreeManifest::slot_of(uint32_t parent, std::string_view name) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = (std::hash<std::string_view>()(name) + size_t{parent} * 0x9e3779b1) & mask;
  while (slots_[slot] != 0 && (entries[slots_[slot]].parent != parent || name_of(slots_[slot]) != name))
    slot = (slot + 1) & mask;
  return slot;
}

std::optional<uint32_t> TreeManifest::find(uint32_t parent, std::string_view name) {
  if (slots_.size() < 2 * entries.size()) {
    slots_.assign(std::bit_ceil(2 * entries.size()), 0);
    hashed_ = 1;
  }
  for (; hashed_ < entries.size(); ++hashed_)
    slots_[slot_of(entries[hashed_].parent, name_of(hashed_))] = hashed_;
  const uint32_t index = slots_[slot_of(parent, name)];
  return index == 0 ? std::nullopt : std::optional(index);
}

uint32_t TreeManifest::add(uint32_t parent, std::string_view name, ManifestEntry entry) {
  entry.parent = parent;
  entry.name = static_cast<uint32_t>(names.size());
  names.append(name).push_back('\0');
  entries.push_back(entry);
  modified = true;
  return static_cast<uint32_t>(entries.size() - 1);
}

void TreeManifest::update(uint32_t index, const ManifestEntry& entry) {
  if (entries[index] == entry) return;
  if (before_update) before_update(index);
  entries[index] = entry;
  modified = true;
}

void TreeManifest::drop_gone() {
  if (std::ranges::none_of(entries, [](const ManifestEntry& entry) { return entry.gone; })) return;
  constexpr uint32_t dropped = UINT32_MAX;
  std::vector<uint32_t> moved_to(entries.size(), 0);
  std::string kept_names;
  kept_names.reserve(names.size());
  uint32_t kept = 0;
  for (uint32_t i = 0; i < entries.size(); ++i) {
    ManifestEntry entry = entries[i];
    entry.parent = moved_to[entry.parent];
    moved_to[i] = i > 0 && (entry.gone || entry.parent == dropped) ? dropped : kept;
    if (moved_to[i] == dropped) continue;
    entry.name = static_cast<uint32_t>(kept_names.size());
    kept_names.append(name_of(i)).push_back('\0');
    entries[kept++] = entry;
  }
  entries.resize(kept);
  names = std::move(kept_names);
  slots_.clear();
}

}  // namespace zero::undo
