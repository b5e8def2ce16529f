#pragma once

#include <set>

#include "workspace/secrets.hpp"

namespace zero::sandbox {

/// Makes `substitute` a directory of links to all that `home` holds, but for `mirrors`, which lie in it, and
/// for the secrets among the user's settings, which read as their stand-ins. Commands can write only the
/// mirrors.
void link_home(const Path& home, const Path& substitute, const std::set<Path>& mirrors,
               const workspace::HiddenPaths& hidden);

}  // namespace zero::sandbox
