#pragma once

#include "config/settings.hpp"
#include "cron/spec.hpp"
#include "setup/options.hpp"

namespace zero::cron {

/// Fills in what the job leaves open (directory, zone, PATH, level, provider) from how things stand
/// here and now. `options` are what `zero exec` makes of its flags. What would fail every run is an Error;
/// what would work in this shell but not under cron goes to `warn`.
void pin(Spec& spec, const setup::Options& options, const os::Environment& environment,
         const config::Warn& warn);

}  // namespace zero::cron
