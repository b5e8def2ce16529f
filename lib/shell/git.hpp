#pragma once

#include "shell/rules.hpp"

namespace zero::shell {

/// Why git is destructive with these arguments, in whichever repository it runs.
Reason judge_git(Words words, const ShellPaths& places);

}  // namespace zero::shell
