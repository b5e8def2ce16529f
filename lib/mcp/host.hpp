#pragma once

#include "base/path.hpp"
#include "mask/masker.hpp"
#include "os/environment.hpp"

namespace zero::mcp {

/// What a client takes from the program around it.
struct ClientContext {
  const os::Environment& environment;
  mask::Masker& masker;  ///< learns of each token as it is obtained
  Path workspace;
  Path data;  ///< where logins are kept; empty if there is no such place
};

}  // namespace zero::mcp
