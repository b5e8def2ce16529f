#pragma once

#include <set>
#include "undo/source.hpp"
#include "undo/state.hpp"

namespace zero::undo {

/// The contents of files that a session changed, exactly as they were, each named by its SHA-256. A large one
/// is a hard link to the same in other sessions, which find it in $DATA/undo/blobs.
class Blobs {
 public:
  explicit Blobs(const Path& session_directory);
  Blobs(const Blobs&) = delete;
  Blobs& operator=(const Blobs&) = delete;
  /// Removes those that were put but never synced.
  ~Blobs();

  /// Gives its name. Call sync() before a record refers to it.
  std::string put(std::string_view content);
  /// These give an empty name for what is too large, or would leave the disk nearly full.
  std::string put_if_room(std::string_view content);
  std::string put_if_room(const ByteSource& source);
  void sync();
  /// Nothing if it is missing or damaged.
  std::optional<std::string> get(const std::string& name) const;

  /// Removes all others, such as those of a run that was killed before it could record them.
  void keep_only(const std::set<std::string>& names) const;
  /// Lets go of the large blobs that no session has any more. `shared` is $DATA/undo.
  static void drop_unshared(const Path& shared);

 private:
  class Staged;

  bool if_room(size_t size, const std::function<void()>& store) const;
  void write(const std::string& name, std::string_view content);
  bool reuse(const std::string& name, std::string_view content);
  bool reuse(const std::string& name, size_t size, const std::function<bool(const ByteSource&)>& is_intact);
  void install(Staged& staged, const std::string& name, size_t size);

  Path directory_;
  Path pool_;
  Strings unsynced_;
  Strings unshared_;  ///< the large ones among them
};

}  // namespace zero::undo
