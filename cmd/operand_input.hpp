#pragma once

#include <string>

#include "options.hpp"
#include "os/process.hpp"

namespace zero::cmd {

/// The operands, or "-" if there are none.
Strings inputs_of(const Arguments& arguments);

/// Hands over a file named on the command line, or stdin for "-", in pieces as they come.
void read_operand(const std::string& path, const os::OutputHandler& take);

/// All of stdin. What is no text, or is over the limit, is an Error with Exit::usage.
std::string read_piped_text(size_t limit);

}  // namespace zero::cmd
