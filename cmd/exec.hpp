#pragma once

#include "command.hpp"
#include "setup/options.hpp"

namespace zero::cmd {

extern const Command exec_command;

/// The operands and each --prompt, joined in the order given. A value of --resume or --worktree that can't be
/// a name is part of the prompt too.
std::string prompt_in(const Arguments& arguments);

setup::GrantOptions grants_given(const Arguments& arguments);

/// What `zero exec` makes of a command line, for the commands that pass one on to it. Whatever is wrong with
/// it is an Error with Exit::usage.
setup::Options parse_exec_options(const Strings& words);
/// Does in this process what `zero exec` does with such a command line.
Exit exec_with(const Strings& words, const os::Environment& environment);

}  // namespace zero::cmd
