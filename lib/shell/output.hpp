#pragma once

#include <string>
#include <string_view>

#include "shell/arguments.hpp"
#include "shell/destructive.hpp"

namespace zero::shell {

/// What `program` prints, as far as its arguments and stdin tell: text with marks in it.
std::string predict_output(std::string_view program, Words words, std::string_view input,
                           const ShellPaths& places);

}  // namespace zero::shell
