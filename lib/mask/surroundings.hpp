#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/text.hpp"

namespace zero::mask {

/// How well the text around one mask agrees with that around another. The mask's own line counts most.
struct ContextMatch {
  size_t words_before = 0;  ///< on its line
  size_t words_after = 0;   ///< on its line
  size_t masks = 0;  ///< is for the caller, to prefer a secret that accounts for more of a run of masks
  size_t words_beyond = 0;

  /// A higher one is better.
  std::array<size_t, 4> rank() const { return {words_before, words_after, masks, words_beyond}; }
};

/// The words and signs on both sides of a mask, without what changes when text is copied into another format
/// or a script: letter case, blanks, quotes, escapes and colours.
class MaskContext {
 public:
  MaskContext(std::string_view before, std::string_view after);

  /// Nothing if so little agrees that the one mask can't be taken for a copy of the other.
  std::optional<ContextMatch> agreement_with(const MaskContext& other) const;
  /// Whether the line does nothing but give the mask to a name such as `token`.
  bool assigns_credential() const;
  /// The word that is nearest before the mask on its line, as it was written.
  static std::string_view name_before(std::string_view before);

 private:
  Strings before_;  ///< the nearest first
  Strings after_;
  bool is_alone_;  ///< no word is on its line
};

}  // namespace zero::mask
