#pragma once

#include <string_view>

#include "base/error.hpp"
#include "options.hpp"
#include "os/environment.hpp"

namespace zero::cmd {

/// One of the commands in the binary. Each is defined in a file of its own and listed in main.cpp.
struct Command {
  std::string_view name;
  std::string_view summary;
  Syntax syntax;
  /// A Failure that it throws is printed on stderr and gives the exit status.
  Exit (*run)(const Arguments& arguments, const os::Environment& environment);
  /// Called when the command line doesn't parse or `run` throws, so that a JSON stream still gets its last
  /// event.
  void (*on_usage_failure)(const Strings& words, const Failure& failure);
  /// A command with verbs has no `run` or options of its own.
  std::span<const Command> verbs;
  std::string_view default_verb;
  std::string_view alias;
};

std::vector<const Command*> all_commands();

/// A link named with this prefix and a command's name runs that command.
constexpr std::string_view link_prefix = "zero-";

/// For a command with verbs, the help of them all.
std::string help_text(const Command& command);

}  // namespace zero::cmd
