#pragma once

#include <functional>
#include "base/path.hpp"
#include "os/process.hpp"
#include "workspace/git_index.hpp"

namespace zero::workspace {

/// The name that git gives to a file of this content.
std::string git_object_id(std::string_view content, size_t hash_size = sha1_size);

/// Reads a checkout's objects, and never writes to it. git is pointed at an empty repository of our
/// own that borrows them, so it sees no config that could name a program. If git fails, or is not installed,
/// the checkout seems to hold nothing.
class GitObjects {
 public:
  /// `scratch` is a private directory.
  GitObjects(const Path& checkout, const Path& scratch);

  std::string id_of(std::string_view content) const { return git_object_id(content, hash_size_); }
  /// The size of each of `count` objects, or -1 for one that it lacks.
  std::vector<int64_t> sizes(size_t count, const std::function<std::string(size_t)>& id_at) const;
  /// Calls `take` for each of `ids` that it has.
  void read(const Strings& ids, const std::function<void(std::string_view content)>& take) const;

 private:
  void ask_git(const Strings& arguments, std::string_view input, const os::OutputHandler& take) const;

  os::Program git_;
  size_t hash_size_ = sha1_size;
};

}  // namespace zero::workspace
