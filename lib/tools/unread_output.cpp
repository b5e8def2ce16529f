#include "tools/unread_output.hpp"

#include <utility>

#include "base/utf8.hpp"

namespace zero::tools {

UnreadOutput::UnreadOutput(const mask::Masker& masker, bool from_terminal)
    : masking_(masker, mask::Origin::command) {
  if (from_terminal) plain_.emplace();
}

void UnreadOutput::add(std::string_view bytes) {
  text_ += plain_ ? masking_.feed(plain_->feed(bytes)) : masking_.feed(bytes);
  if (text_.size() <= capacity) return;
  size_t excess = text_.size() - utf8::tail(text_, capacity / 2).size();
  // The end of a cut line would pass for a whole one, so it goes too, unless it is much of what is left.
  if (const size_t rest = std::string_view(text_).substr(excess - 1, 64 * KiB).find('\n'); rest != npos)
    excess += rest;
  text_.erase(0, excess);
  dropped_ += excess;
}

UnreadOutput::Unread UnreadOutput::take() {
  return {std::exchange(text_, ""), std::exchange(dropped_, 0)};
}

}  // namespace zero::tools
