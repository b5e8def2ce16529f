#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mask/copied_masks.hpp"
#include "tools/masked_file.hpp"
#include "tools/text_edit.hpp"

// Keeps masks off the disk: one that the model copied becomes the original bytes again, or the call is
// refused.
namespace zero::tools {

/// The part `range` of `text` with each of `masks` replaced by its value. Throws a Refusal if one has none.
std::string with_values(std::string_view text, mask::Span range, const std::vector<mask::CopiedMask>& masks,
                        const mask::Masker& masker);

/// Makes the edits of one tool call, whose arguments may hold masks.
class Unmasker {
 public:
  /// Changes `content`, which is as the model saw it, and uses `view` to get back to the real bytes.
  using Edit = std::function<std::string(std::string_view content, const View& view)>;

  explicit Unmasker(const mask::Masker& masker) : masker_(masker) {}

  /// What `edit` makes of `content`. `sought` is the model's text that it looks for there, and `written` is
  /// the text that it puts in.
  std::string edited(std::string_view content, std::string_view sought, std::string_view written,
                     const Edit& edit);
  /// The same for `written` as the whole new content.
  std::string replaced(std::string_view content, std::string_view written);

  /// How many secrets were copied to a new place.
  size_t copied() const { return copied_; }
  /// Whether the model said that it means a mask as text.
  bool has_literals() const { return has_literals_; }

 private:
  std::string edited_as(const MaskedFile& file, const Edit& edit);
  std::string restored(const MaskedFile& file, std::string_view replaced, std::string_view written);

  const mask::Masker& masker_;
  size_t copied_ = 0;
  bool has_literals_ = false;
};

}  // namespace zero::tools
