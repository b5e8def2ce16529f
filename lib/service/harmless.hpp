#pragma once

#include <string_view>

namespace zero::service {

/// Whether a line of a unit or a crontab is made only of words that are too plain to be a secret: short
/// words, numbers, flags, paths and bare URLs. A secret that nobody knows can have any shape, so all else is
/// in doubt.
bool is_harmless(std::string_view line);

}  // namespace zero::service
