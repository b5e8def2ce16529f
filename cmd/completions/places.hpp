#pragma once

#include "command.hpp"

namespace zero::cmd::completions {

/// How far a command line has come: "zero", "zero cron", "zero cron add".
struct CommandPath {
  struct Verb {
    std::string_view name;
    std::string_view alias;
    std::string_view summary;
  };

  std::string path;
  std::vector<Verb> verbs;  ///< one of which may come next
  /// For a command with verbs, the options of its default verb. Options that take a file or directory get a
  /// hint.
  std::vector<Option> options;
  ValueHint operands;
};

/// Every command and verb in the table of commands.
std::vector<CommandPath> all_places();

/// "--name", and "-n" if it has a letter.
Strings spellings_of(const Option& option);
std::string one_line(std::string_view help);
/// The name that the completion scripts use for a kind of hint.
std::string_view name_of(HintKind offered);

std::string bash_script(const std::vector<CommandPath>& places);
std::string zsh_script(const std::vector<CommandPath>& places);
std::string fish_script(const std::vector<CommandPath>& places);

}  // namespace zero::cmd::completions
