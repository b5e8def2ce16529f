#pragma once

#include <string>

#include "options.hpp"
#include "os/process.hpp"

namespace zero::cmd {

/// The operands, or "-" if there are none.
Strings inputs_of(const Arguments& arguments);

/// Hands over a file named on the command line, or stdin for "-", in pieces as they come.
void read_operand(const std::string& path, const os::OutputHandler& take);

}  // namespace zero::cmd
