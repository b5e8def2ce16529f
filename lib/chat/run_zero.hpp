#pragma once

#include "base/error.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"

namespace zero::chat {

struct Printed {
  Exit exit;
  std::string out;
  std::string errors;  ///< without the "zero: " of each line
};

/// Runs another command of this binary.
Printed run_zero(Strings arguments, const os::Environment& environment, const Path& directory = {},
                 std::string_view input = "");

}  // namespace zero::chat
