#pragma once

#include "cron/spec.hpp"
#include "options.hpp"

namespace zero::cmd::cron_verbs {

/// Changes `spec` as the options of `add` or `edit` say. `operands` are [EXPR] [EXEC-FLAG...].
void apply_options(const Arguments& arguments, Strings operands, cron::Spec& spec);

/// Sets the Spec's exec flags. One that a Spec has a member for, such as --model, goes there.
void apply_exec_flags(const Strings& words, cron::Spec& spec);

/// The content of a file that the user named, or of stdin for "-".
std::string read_input(const std::string& name, size_t limit);

}  // namespace zero::cmd::cron_verbs
