#pragma once

#include "base/text.hpp"
#include "mask/masker.hpp"

namespace zero::mask {

/// Adds the secrets on a process's command line, which ps would show.
void learn_arguments(Masker& masker, const Strings& words);

}  // namespace zero::mask
