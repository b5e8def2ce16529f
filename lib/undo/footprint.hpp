#pragma once

#include <set>
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::undo {

/// How strongly a footprint points at a changed path, from weak to strong.
enum class Evidence {
  none,       ///< it cannot have changed the path
  possible,   ///< it runs a program that may write anywhere
  mentioned,  ///< the path is new, and was an argument of such a program
  named,      ///< it says that it writes there
};

/// What a command or a tool writes, as far as that can be told beforehand. All paths are absolute.
struct Footprint {
  bool is_complete = false;  ///< it writes nothing but what is named here
  std::set<std::string> paths;
  Strings patterns;  ///< for fnmatch(3); each also stands for all that lies beneath a match
  std::set<std::string> mentions;

  /// For a shell script that is about to start in `directory`.
  static Footprint of_script(std::string_view script, const Path& directory);

  bool is_empty() const { return is_complete && paths.empty() && patterns.empty(); }
  /// A directory counts as named if something beneath it is.
  Evidence evidence_for(const Path& path, bool is_directory, bool is_new) const;

  Json to_json() const;
  static Footprint from_json(const Json& stored);
};

}  // namespace zero::undo
