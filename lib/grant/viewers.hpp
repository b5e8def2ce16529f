#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

// The programs that would show a false host from inside the sandbox, or none. With arguments that are known
// only to look, they are run outside it.
namespace zero::grant {

/// Gives what is shown of one line of output.
using LineEdit = std::function<std::string(std::string_view line)>;

struct Viewer {
  std::string_view name;
  // Any other option rules it out, and so does an abbreviation. Lists have spaces between their words.
  std::string_view letters;
  std::string_view letters_with_value;
  std::string_view options;
  std::string_view options_with_value;
  std::string_view operands;  ///< a regular expression for all of them, with a space after each
  bool needs_socket = false;  ///< all that it lacks inside is one of the host's sockets
  /// For a list of sockets: how to have it add the sandbox's own afterwards.
  std::string_view option_for_second_list;

  /// `arguments` don't include the program.
  bool only_looks(std::span<const std::string> arguments) const;
  /// Whether they ask for such a list, and not for totals, routes or interfaces.
  bool lists_sockets(std::span<const std::string> arguments) const;
  bool lists_containers(std::span<const std::string> arguments) const;
  /// Whether its lines may be command lines with nothing to mark them as such, of processes that have ended.
  bool lists_commands(std::span<const std::string> arguments) const;
  /// Takes out the secrets that masking would miss. Empty if there can be none.
  LineEdit line_edit(std::span<const std::string> arguments) const;
};

/// Null if there is none of that name.
const Viewer* find_viewer(std::string_view name);

}  // namespace zero::grant
