#pragma once

#include "base/json.hpp"
#include "base/path.hpp"
#include "config/settings.hpp"
#include "os/environment.hpp"

namespace zero::config {

/// Reads every layer: the system's file, the user's, the project's, the environment and
/// ZERO_PROVIDER_COMMAND. A layer that can't be read is an Error (Exit::setup), never a run without it.
Settings load(const Path& workspace, const os::Environment& environment, const Warn& warn);
Settings load_system_file();
/// Reads only the system's file and the user's.
Settings load_user_file(const os::Environment& environment, const Warn& warn);

/// A JSON file as people save one, with comments or a BOM. Null if it is absent or blank.
Json read_json_file(const Path& path);
Json parse_json_file(std::string_view text, const Path& path);

/// A file in the user's config directory. Empty when the environment names no home.
Path user_file(const os::Environment& environment, std::string_view name = "config.json");
Path project_file(const Path& workspace);

}  // namespace zero::config
