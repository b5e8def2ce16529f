#pragma once

#include <vector>

#include "config/settings.hpp"

namespace zero::config {

/// A project's settings, less those that would redirect a key or raise a permission.
/// Whoever wrote the repository wrote its config, so it is not the user's word. Each omission is a warning.
std::vector<Setting> permitted_settings(const std::vector<Setting>& project, const Settings& user,
                                        const Warn& warn);

}  // namespace zero::config
