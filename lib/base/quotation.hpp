#pragma once

#include <string>
#include <string_view>

namespace zero {

/// A peer's text, shortened and made safe for a one-line message.
std::string quotation(std::string_view text);

}  // namespace zero
