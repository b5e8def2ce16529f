#pragma once

#include <functional>

#include "extension/pin.hpp"
#include "os/environment.hpp"

namespace zero::extension {

/// The directory into which the user's skills, or plugins, are added.
struct InstallDirectory {
  Path directory;
  std::string lock_name;

  struct Addition {
    std::string source;  ///< a directory, or a git URL that may end in #BRANCH or #TAG
    std::string hash;    ///< what its files must hash to, unless this is empty
    bool replaces = false;
  };
  struct Added {
    std::string name;
    Pin pin;
  };

  LockFile lock_file() const { return LockFile(directory / lock_name); }
  /// Copies and pins it, and runs none of its code. `inspect` gives its name, or throws if it is unfit.
  Added add(const Addition& addition, const os::Environment& environment,
            const std::function<std::string(const Path&)>& inspect) const;
  void remove(const std::string& name) const;
};

}  // namespace zero::extension
