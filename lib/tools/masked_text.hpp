#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mask/masker.hpp"

namespace zero::tools {

/// Shows parts of a text with its secrets masked. A part may hold only half of a secret, which nothing would
/// recognise, so the secrets are looked for in the whole.
class MaskedText {
 public:
  MaskedText(std::string_view whole, const mask::Masker& masker) : whole_(whole), masker_(masker) {}

  /// `part` is a view into the whole.
  std::string show(std::string_view part);

 private:
  std::string_view whole_;
  const mask::Masker& masker_;
  std::optional<std::vector<mask::Span>> secrets_;
};

}  // namespace zero::tools
