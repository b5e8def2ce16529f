#pragma once

#include "sandbox/displacement.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// The git directories in writable places that are not among `known`. A .git file can name one anywhere.
std::set<Path> find_new_repositories(workspace::Workspace& workspace, const PathTreatments& places,
                                     const std::set<Path>& known);

/// Takes the hooks and the risky settings out of a repository that a command has made. git would run them
/// when the user works there, or above it once it has been added as a submodule.
void disarm_repository(const Path& git_directory, const PathTreatments& places, Displacer& displacer);

}  // namespace zero::sandbox
