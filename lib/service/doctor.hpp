#pragma once

#include "service/check.hpp"
#include "setup/setup.hpp"

namespace zero::service {

/// Looks at all that a run, a schedule or a remote task needs, but for the config, which `setup` has read. It
/// changes nothing, and contacts no server unless `live`.
Checks examine(const setup::Setup& setup, bool live);

}  // namespace zero::service
