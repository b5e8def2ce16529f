#pragma once

#include <vector>

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

// A hook runs outside the sandbox, so the scripts that it names are as much a part of it as its entry is.
namespace zero::config {

/// What an entry of hooks.json starts. In the shared format, a command with no `args` is a line for the
/// shell.
Strings hook_arguments(const Json& entry, bool shared_format);

/// With the workspace in place of ${CLAUDE_PROJECT_DIR}.
Strings with_project_directory(Strings arguments, const Path& workspace);

/// The files that a command names as its program or as an interpreter's script, as absolute paths that need
/// not exist. What those go on to load can't be known.
std::vector<Path> scripts_run_by(const Strings& arguments, const Path& workspace, const Path& home);

/// The same for every entry of a hooks.json, valid or not, but only those in the workspace.
std::vector<Path> project_scripts(std::string_view hooks_text, const Path& workspace);

}  // namespace zero::config
