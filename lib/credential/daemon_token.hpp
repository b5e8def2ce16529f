#pragma once

#include "base/path.hpp"
#include "os/environment.hpp"

namespace zero::credential {

/// From the file that `token_file` names, the variable, the file that its _FILE names, or the stored secrets.
/// If there is none, that is an Error with Exit::setup.
std::string daemon_token(const os::Environment& environment, const Path& token_file);

}  // namespace zero::credential
