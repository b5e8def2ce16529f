#pragma once

#include <vector>

#include "config/settings.hpp"

namespace zero::config {

/// A project's settings, without those that would redirect a key or raise a permission. The repository's
/// author wrote them, not the user. Each omission is a warning.
std::vector<Setting> permitted_settings(const std::vector<Setting>& project, const Settings& user,
                                        const Warn& warn);

}  // namespace zero::config
