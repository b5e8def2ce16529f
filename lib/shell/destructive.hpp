#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/path.hpp"

namespace zero::shell {

/// Absolute paths. `home` may be empty.
struct ShellPaths {
  Path workspace;
  Path directory;  ///< where the command starts
  Path home;
};

/// Why `script` needs the level `high` ("git reset --hard discards uncommitted work"), or nothing.
///
/// This spares people accidents and is no boundary. It reads no file, and what only running could tell,
/// such as the value of "$tmpdir", is taken for harmless.
std::optional<std::string> destructive_reason(std::string_view script, const ShellPaths& places);

}  // namespace zero::shell
