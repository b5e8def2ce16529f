#pragma once

#include <optional>

#include "mask/input.hpp"

namespace zero::mask {

/// The private key that `mark`, a "-----BEGIN ", starts. Its lines may be escaped, quoted, numbered or have a
/// log's prefix. One that was cut short counts as far as it goes; a BEGIN line with no body doesn't count.
std::optional<Span> private_key_block(Input& input, Span mark);

}  // namespace zero::mask
