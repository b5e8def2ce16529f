#pragma once

#include "undo/state.hpp"

namespace zero::undo {

/// The contents of files that a session changed, exactly as they were, each named by its SHA-256.
class Blobs {
 public:
  explicit Blobs(const Path& session_folder) : folder_(session_folder / "checkpoints/blobs") {}

  /// Gives its name. Call sync() before a record refers to it.
  std::string put(std::string_view content);
  void sync();
  /// Nothing if it is missing or damaged.
  std::optional<std::string> get(const std::string& name) const;

 private:
  Path folder_;
  std::vector<Path> unsynced_;
};

}  // namespace zero::undo
