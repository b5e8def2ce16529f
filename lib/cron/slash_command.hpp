#pragma once

#include "config/settings.hpp"
#include "cron/spec.hpp"

namespace zero::cron {

/// `spec` with a prompt such as "/review HEAD~1" replaced by what it stands for, and with the model and the
/// specialist of that command unless the job names its own. A command that is missing or broken is an Error.
///
/// `zero exec` expands only a prompt in its arguments, which every user of the host can read. So a job's is
/// expanded here.
Spec with_command_expanded(Spec spec, const os::Environment& environment, const config::Warn& warn);

}  // namespace zero::cron
