#pragma once

#include <functional>

#include "base/text.hpp"
#include "shell/syntax.hpp"

namespace zero::shell {

/// The value of a part that is not a literal.
using Evaluate = std::function<std::string(const Part&)>;

/// The arguments that `word` becomes, split at blanks in unquoted values. Files are not matched:
/// an unquoted `*` becomes mark::star.
Strings expand(const ShellWord& word, const Evaluate& evaluate);
/// `word` as one string, as in an assignment or a redirection.
std::string expand_whole(const ShellWord& word, const Evaluate& evaluate);

}  // namespace zero::shell
