#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "mask/masker.hpp"

namespace zero::tools {

/// Shows parts of a file's text with its secrets masked. A part may hold only half of a secret, which nothing
/// would recognise, so the secrets are looked for in the whole.
class MaskedText {
 public:
  MaskedText(std::string_view whole, const mask::Masker& masker) : whole_(whole), masker_(masker) {}

  /// `part` is a view into the whole. The secrets in it are added to the masker's sightings.
  std::string show(std::string_view part);

 private:
  /// `seen` gets the secrets that were masked.
  std::string masked(mask::Span part, std::vector<mask::Span>& seen) const;
  void record(mask::Span secret, bool is_shown_whole);

  std::string_view whole_;
  const mask::Masker& masker_;
  std::optional<std::vector<mask::Span>> secrets_;
  std::set<size_t> recorded_;  ///< by where they begin
};

}  // namespace zero::tools
