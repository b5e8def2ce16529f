#pragma once

#include <optional>
#include <string>

#include "base/path.hpp"

namespace zero::workspace {

/// The command that runs the tests of the project in `directory`, if its build files make that evident.
std::optional<std::string> evident_test_command(const Path& directory);

}  // namespace zero::workspace
