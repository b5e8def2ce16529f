#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mask/copied_masks.hpp"

namespace zero::tools {

/// A file's content as the model saw it, with the way back to the bytes that it has.
class MaskedFile {
 public:
  enum class Masks {
    none,
    by_line,    ///< as read_file shows it: a private key has a mask on each of its lines
    by_secret,  ///< as a command shows it
  };

  MaskedFile(std::string_view content, const mask::Masker& masker, Masks masks);

  std::string_view text() const { return text_; }
  /// The bytes that `part`, a view into text(), stands for. Throws an Error if it cuts a mask.
  std::string_view original(std::string_view part) const;
  /// All the masks in text(), by whether they are in `replaced`, a view into it. Throws an Error if that has
  /// only a part of a secret.
  mask::OwnMasks own_masks(std::string_view replaced) const;

 private:
  /// What a mask, or the run of masks for one secret, hides.
  struct Hidden {
    mask::Span shown;
    mask::Span original;
    size_t masks = 1;
  };

  void add_mask(mask::Span original);
  size_t to_original(size_t position) const;

  std::string_view content_;
  std::string text_;
  std::vector<Hidden> masks_;
  std::vector<Hidden> secrets_;
  size_t copied_ = 0;  ///< how much of the content is in the text, while that is being made
};

}  // namespace zero::tools
