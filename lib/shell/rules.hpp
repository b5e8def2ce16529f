#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/arguments.hpp"
#include "shell/destructive.hpp"

namespace zero::shell {

using Reason = std::optional<std::string>;

/// `path` made absolute and normal without looking at any file, or mark::unknown.
std::string absolute(std::string_view path, std::string_view directory);

// In these, each of `places` is normal or mark::unknown, and `directory` is where the shell has got to.

/// Why running `program` itself is destructive. What it would start in turn is not looked at.
Reason judge_program(std::string_view program, Words arguments, const ShellPaths& places);
/// Why removing `path` with all that is in it is destructive.
Reason judge_removal(std::string_view program, std::string_view path, const ShellPaths& places);
Reason judge_writing(std::string_view path, const ShellPaths& places);

}  // namespace zero::shell
