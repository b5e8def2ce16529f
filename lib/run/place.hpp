#pragma once

#include <string>

#include "workspace/workspace.hpp"

// What the first request says of where the model works. All of it is read from files and bounded, since a run
// must start as fast in a large checkout as in an empty directory.
namespace zero::run {

/// As in "Debian GNU/Linux 12 (bookworm), Linux x86_64".
std::string operating_system();
/// The local day, with its zone.
std::string local_date();
/// The branch, an operation that is under way, and in a small checkout the files with changes. Empty outside
/// git.
std::string git_state(const Path& directory);
/// The names at the top of the workspace and, as far as they fit, those one level down.
std::string top_of_tree(const Path& directory);

}  // namespace zero::run
