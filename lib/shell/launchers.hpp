#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/arguments.hpp"

namespace zero::shell {

/// A command that another program starts.
struct LaunchedCommand {
  Strings words;
  Strings assignments;
  std::optional<std::string> directory;
};

/// What `program` starts, if it is a wrapper such as sudo, env or xargs. `input` is its stdin.
std::optional<LaunchedCommand> unwrap(std::string_view program, Words words, std::string_view input);

bool is_shell(std::string_view program);

/// A script that a shell is told to run.
struct ShellScript {
  std::string text;
  Strings arguments;
  bool is_input = false;
};

/// What sh, bash or `source` runs, given these arguments and this stdin.
ShellScript script_of_shell(Words words, std::string_view input);

}  // namespace zero::shell
