#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "mask/masker.hpp"
#include "tools/plain_text.hpp"

namespace zero::tools {

/// What a process has printed and the model has not read. It is masked as one stream, however it is read, and
/// the oldest output is dropped first.
class UnreadOutput {
 public:
  static constexpr size_t capacity = 2 * MiB;

  UnreadOutput(const mask::Masker& masker, bool from_terminal);

  void add(std::string_view bytes);
  /// Call once no more will come.
  void finish() { text_ += masking_.finish(); }
  /// Whether its end is kept back, as the possible start of a secret.
  bool holds_back() const { return masking_.holds_back(); }

  struct Unread {
    std::string text;
    size_t dropped;  ///< bytes that came before it
  };
  Unread take();

 private:
  std::optional<PlainText> plain_;
  mask::MaskingStream masking_;
  std::string text_;
  size_t dropped_ = 0;
};

}  // namespace zero::tools
