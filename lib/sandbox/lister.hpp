#pragma once

#include "os/process.hpp"
#include "sandbox/host_arguments.hpp"

namespace zero::sandbox {

/// Holds a program of broker/listers.hpp, which runs outside the sandbox, to listing. One that lists
/// processes reads masked arguments, since it could cut a secret short or be asked whether one matches.
void confine_lister(os::Program& program, HostArguments& arguments);

}  // namespace zero::sandbox
