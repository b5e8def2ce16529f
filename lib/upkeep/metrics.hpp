#pragma once

#include "setup/setup.hpp"

namespace zero::upkeep {

/// The state of the jobs, the spend and the approvals in Prometheus's text format. What can't be read is
/// named to the set-up's `warn`, and left out.
std::string metrics_text(const setup::Setup& setup);

}  // namespace zero::upkeep
