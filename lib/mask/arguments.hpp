#pragma once

#include "base/text.hpp"
#include "mask/input.hpp"
#include "mask/masker.hpp"

namespace zero::mask {

/// Adds the secrets on a process's command line, which ps would show.
void learn_arguments(Masker& masker, const Strings& words);

/// Those of a command line in a log or a unit, which starts at or just after `mark`.
std::vector<Span> logged_passwords(Input& input, Span mark);

}  // namespace zero::mask
