#pragma once

#include <optional>
#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"

// A skill or a plugin that was added is pinned: the lock file beside its directory has the hash of its files.
namespace zero::extension {

struct BundledFile {
  Path name;
  std::string content;
  bool executable;
};

/// All the files of a directory but for .git, in a fixed order. A link must lead to a file in the directory.
std::vector<BundledFile> read_bundle(const Path& directory);
std::string hash_of(const std::vector<BundledFile>& files);

struct Pin {
  std::string source;
  std::string hash;  ///< empty if the Go program added it
};

/// The pins of the directories in one directory.
class LockFile {
 public:
  explicit LockFile(Path path) : path_(std::move(path)) {}

  std::optional<Pin> pin_of(const std::string& name) const;
  /// Throws an Error if the directory is pinned, and has changed since.
  void require_intact(const std::string& name) const;
  /// With no pin, this forgets the name.
  void set(const std::string& name, const std::optional<Pin>& pin) const;

 private:
  Path path_;
};

}  // namespace zero::extension
