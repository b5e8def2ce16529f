#pragma once

#include <string_view>

#include "base/error.hpp"
#include "options.hpp"
#include "os/environment.hpp"

namespace zero::cmd {

/// One of the commands in the binary. Each is defined in a file of its own and listed in main.cpp.
struct Command {
  std::string_view name;
  std::string_view summary;
  Syntax syntax;
  /// A Failure that it throws is printed on stderr and gives the exit status.
  Exit (*run)(const Arguments& arguments, const os::Environment& environment);
};

}  // namespace zero::cmd
