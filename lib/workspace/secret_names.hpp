#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"

// Which names and places make a file a candidate for holding secrets. Its content then decides. Names are
// compared in any letter case and Unicode normal form.
namespace zero::workspace {

/// For a file called `name` in a directory called `parent`.
bool is_candidate_name(std::string_view parent, std::string_view name);
/// Whether every file in this directory is a candidate, as in .ssh.
bool is_credential_directory(std::string_view parent, std::string_view name);

// The same for the names on a path. Pass it relative to its root, so that a workspace may lie anywhere.
bool is_candidate_path(std::string_view file);
bool is_in_credential_directory(std::string_view directory);

/// A file such as go.mod or package.json.
bool is_package_manifest(std::string_view name);
/// Whether a package manager fills `directory`, which is relative to `root`. What lies there is public.
bool is_dependency_directory(const Path& root, std::string_view directory);
bool is_in_dependency_directory(const Path& root, std::string_view directory);
/// Whether the system's packages fill the directory that holds this absolute path.
bool is_installed_by_package(const Path& path);

/// Changes when these lists do, so that what was cached under other lists is not used.
const std::string& secret_names_digest();

/// The host's own secrets that exist, such as /etc/shadow. No part of these is shown.
std::vector<Path> host_secrets();

}  // namespace zero::workspace
