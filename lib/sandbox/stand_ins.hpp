#pragma once

#include "os/environment.hpp"
#include "sandbox/layout.hpp"

// Left alone, git would take the cover on a secret for a change: `git add -A` would fail on it, or commit it.
// So git is told to ignore the secrets. One that it tracks can't be ignored; it gets a readable stand-in, and
// a filter through which git sees what the index already holds.
namespace zero::sandbox {

std::set<Path> tracked_secrets(const Layout& layout, workspace::Workspace& workspace);
/// Makes a comment of the original's size, since git takes any other size for a change without looking.
void write_stand_in(const Path& path, const os::Stat& original);
/// Writes git's ignore and attribute files in `temp`, and names them in the environment.
void tell_git_about_covers(os::Environment& environment, const Layout& layout,
                           workspace::Workspace& workspace, const Path& temp);

}  // namespace zero::sandbox
