#pragma once

#include "os/process.hpp"

namespace zero::setup {

/// Runs git outside the sandbox. The checkout's hooks are not run, since nobody has trusted them.
os::Captured run_git(const Strings& arguments, const Path& directory, os::Environment environment,
                     Duration timeout);

}  // namespace zero::setup
