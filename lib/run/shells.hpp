#pragma once

#include <memory>

#include "config/settings.hpp"
#include "sandbox/sandbox.hpp"
#include "tools/shell.hpp"

namespace zero::run {

std::unique_ptr<tools::Shell> confined_shell(sandbox::Policy policy, tools::Context& context,
                                             const os::Environment& environment, const config::Warn& warn);
/// For --skip-permissions-unsafe.
std::unique_ptr<tools::Shell> unconfined_shell(os::Environment environment, tools::Context& context);

}  // namespace zero::run
