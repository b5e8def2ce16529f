#pragma once

#include <string_view>

#include "base/text.hpp"

namespace zero::mask {

/// `secret` as it is, and as shells, SQL, CSV, systemd and HTML quote it. Escapes that start with `%` or `\`
/// are not among them, since Needles undoes those in the text.
Strings quotings_of(std::string_view secret);
/// What is sure to be in the hex or base64 of any text that holds `secret`.
Strings encodings_of(std::string_view secret);

}  // namespace zero::mask
