#include "base/line_buffer.hpp"

#include <utility>
#include "base/error.hpp"
#include "base/text.hpp"

namespace zero {

void LineBuffer::feed(std::string_view bytes) {
  searched_ -= given_;
  bytes_.erase(0, std::exchange(given_, 0));
  bytes_ += bytes;
}

std::optional<std::string_view> LineBuffer::next() {
  const size_t end = bytes_.find('\n', searched_);
  if (std::min(end, bytes_.size()) - given_ > max_line_) {
    *this = LineBuffer(max_line_);
    throw Error(concat("a line is longer than the limit of ", max_line_, " bytes"));
  }
  if (end == std::string::npos) {
    searched_ = bytes_.size();
    return std::nullopt;
  }
  const std::string_view line = rest().substr(0, end + 1 - given_);
  given_ = searched_ = end + 1;
  return chomp(line);
}

}  // namespace zero
