#pragma once

#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::sandbox {

/// What a command seems to want of /proc.
enum class ProcUse {
  none,  ///< it reads or copies files, which may be very many, with programs that do without
  unknown,
  processes,  ///< it names their directories
};

/// What the text of a command lets us foresee. It spares work, and widens the search for secrets. But
/// for `only_lists`, nothing that a command may do depends on its being right.
struct Intent {
  /// `arguments` may be a shell's, with a script after -c.
  Intent(const Strings& arguments, const Path& directory, const Path& home);

  std::string text;
  Strings words;
  bool only_reads;
  bool only_lists;
  bool reads_recursively = false;
  ProcUse proc_use = ProcUse::unknown;
  /// It names the home directory or something there, and none of the tools' settings or caches.
  bool looks_at_home = false;
  /// It may print the command lines in a log without what marks them as such, as `awk -F COMMAND=` does.
  bool cuts_logged_commands = false;
  std::vector<Path> paths;  ///< canonical; those that its words name and that exist, and where it starts
};

}  // namespace zero::sandbox
