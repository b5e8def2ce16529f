#pragma once

#include "command.hpp"
#include "run/options.hpp"

namespace zero::cmd {

extern const Command exec_command;

/// What `zero exec` makes of a command line, for the commands that pass one on to it. Whatever is wrong with
/// it is an Error with Exit::usage.
run::Options parse_exec_options(const Strings& words);

}  // namespace zero::cmd
