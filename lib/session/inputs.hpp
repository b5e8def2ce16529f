#pragma once

#include <vector>

#include "base/path.hpp"

// Input that was too long to show is kept with its session, so that a later run can still read it.
namespace zero::session {

struct KeptInput {
  Path named;  ///< the path that the conversation gives for it
  Path path;   ///< where it is: the same, unless it came from a session that has been removed or moved since
  bool is_untrusted = false;
};

/// The canonical directory for the input of the session in `session`. It is made if need be.
Path input_directory(const Path& session);
/// Moves `file` there, durably, and gives its new path. Hold the session's lock.
Path keep_input(const Path& session, const Path& file, bool is_untrusted);
std::vector<KeptInput> kept_inputs(const Path& session);
/// Gives a fork its own links to its parent's input.
void copy_inputs(const Path& parent, const Path& fork);

}  // namespace zero::session
