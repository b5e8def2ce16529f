#pragma once

#include "base/path.hpp"
#include "os/environment.hpp"

namespace zero::config {

/// Where the user's files are. A path is empty when the environment doesn't say.
struct Directories {
  explicit Directories(const os::Environment& environment);

  Path home;
  Path config;  ///< ${XDG_CONFIG_HOME:-~/.config}/zero
  Path data;    ///< ${XDG_DATA_HOME:-~/.local/share}/zero
};

}  // namespace zero::config
