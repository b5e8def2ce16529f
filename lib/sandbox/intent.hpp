#pragma once

#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::sandbox {

/// What the text of a command lets us foresee. It spares work, and widens the search for secrets; nothing
/// that a command may do depends on its being right.
struct Intent {
  /// `arguments` may be a shell's, with a script after -c.
  Intent(const Strings& arguments, const Path& directory, const Path& home);

  std::string text;
  Strings words;
  bool only_reads;
  bool reads_recursively = false;
  bool reads_arguments = false;  ///< it names the directories of processes in /proc
  /// It names the home directory or something there, and none of the tools' settings or caches.
  bool looks_at_home = false;
  std::vector<Path> paths;  ///< canonical; those that its words name and that exist, and where it starts
};

}  // namespace zero::sandbox
