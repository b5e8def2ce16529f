#pragma once

#include <optional>
#include <vector>

#include "base/text.hpp"
#include "mask/input.hpp"

namespace zero::mask {

/// The private key that `mark`, a "-----BEGIN ", starts. Its lines may be escaped, quoted, numbered or have a
/// log's prefix. One that was cut short counts as far as it goes; a BEGIN line with no body doesn't count.
std::optional<Span> private_key_block(Input& input, Span mark);

/// Both views are into the text that the block was found in.
struct PemBlock {
  std::string_view whole;  ///< with its BEGIN and END lines
  std::string_view body;   ///< without the line breaks and quotes at its edges
  bool is_private;
  bool is_public;  ///< a block of an unknown kind is neither
};

std::vector<PemBlock> pem_blocks_in(std::string_view text);
/// The lines of base64 in the body of a block.
Strings lines_of_key(std::string_view body);

}  // namespace zero::mask
