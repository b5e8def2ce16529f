#pragma once

#include <array>
#include <functional>
#include "undo/state.hpp"

namespace zero::undo {

constexpr size_t most_entries = 500'000;

/// One name in a manifest. These bytes are also its stored form.
struct ManifestEntry {
  enum class Content : uint8_t { none, in_git, copied };

  int64_t changed_ns = 0;
  int64_t size = 0;
  uint64_t inode = 0;
  uint32_t parent = 0;  ///< an index below its own
  uint32_t name = 0;    ///< where it starts in Manifest::names
  uint32_t owner = 0;
  uint32_t group = 0;
  uint16_t mode = 0;
  Content content = Content::none;
  /// It is excluded from snapshots: nothing is known of it but that it exists, unless it is also `forced`.
  bool ignored : 1 = false;
  /// Covered though it is ignored, because git tracks it or something beneath it.
  bool forced : 1 = false;
  /// A directory that has an entry for each of its names.
  bool listed : 1 = false;
  /// Changed so shortly before it was examined that another change might leave the same change time.
  bool racy : 1 = false;
  bool secret : 1 = false;
  /// git lacks the object that its index names for this file, or holds it in a converted form.
  bool unlike_git : 1 = false;
  bool gone : 1 = false;
  bool git_ignores : 1 = false;  ///< it may be covered all the same
  std::array<char, 20> id{};     ///< git's name for the content, or the number of our copy

  bool operator==(const ManifestEntry&) const = default;

  bool is_covered() const { return !ignored || forced; }
  bool is_directory() const { return S_ISDIR(mode); }
  bool has_content() const { return S_ISREG(mode) || S_ISLNK(mode); }
  bool matches(const os::Stat& status) const;
  /// Takes over a status that was read after `since`. If it is a new one, the content is unknown again.
  void observe(const os::Stat& status, os::Time since);
  /// Without a blob.
  FileState state() const;

  std::string_view object() const { return {id.data(), id.size()}; }
  void set_object(std::string_view object);
  uint64_t copy() const;
  void set_copy(uint64_t number);
};

int64_t nanoseconds_of(const timespec& time);

/// What a directory tree held at one moment, as flat arrays. Entry 0 is the root.
class TreeManifest {
 public:
  explicit TreeManifest(Path root_path);

  Path root;
  std::vector<ManifestEntry> entries;
  std::string names;          ///< each ends in a NUL
  uint64_t rules_digest = 0;  ///< of the ignore rules that come from outside the tree
  uint64_t index_digest = 0;  ///< of the status of git's index when it was last consulted; 0 if that is due
  bool modified = false;      ///< since it was loaded
  /// Hears of an entry just before update() changes it.
  std::function<void(uint32_t index)> before_update;

  const char* name_of(uint32_t index) const { return &names[entries[index].name]; }
  Path path_of(uint32_t index) const;
  /// The indexes on the way from the root to an entry, with both.
  std::vector<uint32_t> lineage_of(uint32_t index) const;
  std::optional<uint32_t> find(uint32_t parent, std::string_view name);

  uint32_t add(uint32_t parent, std::string_view name, ManifestEntry entry = {});
  void update(uint32_t index, const ManifestEntry& entry);
  /// Removes the entries that are gone, and those beneath them. Indexes change.
  void drop_gone();

 private:
  size_t slot_of(uint32_t parent, std::string_view name) const;

  std::vector<uint32_t> slots_;  ///< a hash table of indexes, in which 0 is free; filled when first needed
  uint32_t hashed_ = 1;          ///< the entries below this are in it
};

}  // namespace zero::undo
