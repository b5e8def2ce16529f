#pragma once

#include "approval/store.hpp"

// A spec is a plan that waits for approval as a file in the workspace, where its reviewer may edit it.
namespace zero::approval {

/// Writes it to .zero/specs, under a name that no other has.
Path write_spec(const Path& workspace, std::string_view title, std::string_view plan);
/// Throws an Error unless it is a regular file.
std::string read_spec(const Path& file);

/// Makes the session that is to carry it out, and runs nothing. Doing so again changes nothing, and is an
/// Error with another comment.
Request approve_spec(const session::Store& store, const Request& request, const std::string& comment);

}  // namespace zero::approval
