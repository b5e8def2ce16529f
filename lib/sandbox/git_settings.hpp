#pragma once

#include "os/environment.hpp"
#include "sandbox/layout.hpp"
#include "sandbox/shared_files.hpp"

namespace zero::sandbox {

/// Left alone, git would commit a stand-in in its file's place. So it is told to ignore those files, and for
/// one that it tracks, a filter shows it what the index already holds. This adds the variables that say so.
void keep_stand_ins_out_of_git(os::Environment& environment, workspace::Workspace& workspace,
                               const PathTreatments& places, SharedFiles& shared);

/// Keeps the user's editor for rebases from waiting for a person who is not there.
void silence_sequence_editor(os::Environment& environment, workspace::Workspace& workspace);

}  // namespace zero::sandbox
