#pragma once

#include "os/environment.hpp"
#include "setup/options.hpp"

namespace zero::run {

/// One whole run. However it ends, the ending is reported in the output format, and this gives its status.
Exit exec(const setup::Options& options, const os::Environment& environment);

/// Ends a JSON stream for a run that could not even start.
void report_usage_failure(setup::OutputFormat format, const Failure& failure);

}  // namespace zero::run
