#pragma once

#include <optional>
#include <string>

#include "base/path.hpp"
#include "base/text.hpp"
#include "config/directories.hpp"

namespace zero::workspace {

/// The ignore rules that hold in all of a checkout, in the form of a .gitignore at its top: those of the
/// user's global ignore file, and then those of info/exclude.
std::string checkout_wide_ignores(const Path& checkout, const config::Directories& directories);

/// The files that a checkout tracks, to which git applies no ignore rule. The index is read on first use.
class TrackedFiles {
 public:
  /// An empty `checkout` tracks nothing. Only paths beneath `scope` may be asked about.
  TrackedFiles(Path checkout, const Path& scope);

  /// Whether `path` is tracked, or is a directory that holds a tracked file.
  bool covers(const Path& path);

 private:
  std::string relative(const Path& path) const;
  Strings read_index() const;

  Path checkout_;
  std::string scope_;
  std::optional<Strings> paths_;  ///< sorted, and relative to the checkout
};

}  // namespace zero::workspace
