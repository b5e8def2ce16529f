#pragma once

#include "base/text.hpp"
#include "mask/input.hpp"
#include "mask/masker.hpp"

namespace zero::mask {

/// Adds the secrets on a process's command line, which ps would show.
void learn_arguments(Masker& masker, const Strings& words);

/// The pattern for a command line in a log or a unit, which starts at or just after `mark`. If it has several
/// secrets, the span takes in all.
std::optional<Span> logged_password(Input& input, Span mark);

}  // namespace zero::mask
