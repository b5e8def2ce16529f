#pragma once

#include <functional>
#include <set>
#include "base/path.hpp"
#include "os/process.hpp"

namespace zero::workspace {

/// The name that git gives to a file of this content.
std::string git_object_id(std::string_view content);

/// Reads a checkout's objects and index, and writes to neither. git is pointed at an empty repository of our
/// own that borrows them, so it sees no config that could name a program. If git fails, or is not installed,
/// the checkout seems to hold nothing.
class GitObjects {
 public:
  /// `scratch` is a private folder.
  GitObjects(const Path& checkout, const Path& scratch);

  /// Absolute.
  std::vector<Path> tracked_files() const;
  /// Those of `ids` that it has.
  std::set<std::string> existing(const Strings& ids) const;
  /// Calls `take` for each of `ids` that it has.
  void read(const Strings& ids, const std::function<void(std::string_view content)>& take) const;

 private:
  void ask_git(const Strings& arguments, const Strings& lines, const os::OutputHandler& take) const;

  Path checkout_;
  os::Command git_;
};

}  // namespace zero::workspace
