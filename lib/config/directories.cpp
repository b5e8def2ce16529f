#include "config/directories.hpp"

namespace zero::config {
namespace {

/// The XDG specification says to ignore a relative path.
Path absolute_or_empty(const Path& path) {
  return path.is_absolute() ? path : Path();
}

Path our_directory(const Path& xdg_home, const Path& home, const char* beneath_home) {
  if (xdg_home.is_absolute()) return xdg_home / "zero";
  return home.empty() ? home : home / beneath_home / "zero";
}

}  // namespace

Directories::Directories(const os::Environment& environment)
    : home(absolute_or_empty(environment.get("HOME"))),
      config(our_directory(environment.get("XDG_CONFIG_HOME"), home, ".config")),
      data(our_directory(environment.get("XDG_DATA_HOME"), home, ".local/share")) {}

}  // namespace zero::config
