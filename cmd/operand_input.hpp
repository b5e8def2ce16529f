#pragma once

#include <string>

#include "os/process.hpp"

namespace zero::cmd {

/// Hands over a file named on the command line, or stdin for "-", in pieces as they come.
void read_operand(const std::string& path, const os::OutputHandler& take);

}  // namespace zero::cmd
