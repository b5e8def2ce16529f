#include "tools/unread_output.hpp"

#include <utility>

#include "tools/spool.hpp"

namespace zero::tools {

UnreadOutput::UnreadOutput(const mask::Masker& masker, bool from_terminal)
    : masking_(masker, mask::Origin::command) {
  if (from_terminal) plain_.emplace();
}

void UnreadOutput::add(std::string_view bytes) {
  text_ += plain_ ? masking_.feed(plain_->feed(bytes)) : masking_.feed(bytes);
  if (text_.size() <= capacity) return;
  const size_t excess = text_.size() - whole_lines_at_end(text_, capacity / 2).size();
  text_.erase(0, excess);
  dropped_ += excess;
}

UnreadOutput::Unread UnreadOutput::take() {
  return {std::exchange(text_, ""), std::exchange(dropped_, 0)};
}

}  // namespace zero::tools
