#pragma once

#include <vector>

#include "base/text.hpp"

namespace zero::shell {

/// The words of each command that a script may run, without the assignments before them. That takes in
/// substitutions, `sh -c`, eval, trap, `find -exec` and launchers such as env and sudo. No list of words is
/// empty. What is known only at run time reads as mark::unknown.
std::vector<Strings> simple_commands(std::string_view script);

}  // namespace zero::shell
