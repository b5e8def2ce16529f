#include "mcp/framing.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::mcp {

std::optional<std::string> Framer::next() {
  while (!in_body_) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) return std::nullopt;
    constexpr std::string_view header = "content-length:";
    if (lowercase(line->substr(0, header.size())) == header) {
      claimed_ = parse_count(trim(line->substr(header.size()))).value_or(-1);
      if (claimed_ > limit_)
        throw Error(Exit::usage, concat("a Content-Length must be a number up to ", limit_));
    } else if (claimed_) {
      in_body_ = line->empty();
    } else if (!trim(*line).empty()) {
      return std::string(*line);
    }
  }
  const size_t size = claimed_.value_or(0);
  if (lines_.rest().size() < size) return std::nullopt;
  const std::string bytes(lines_.rest());
  *this = Framer(limit_);
  feed(std::string_view(bytes).substr(size));
  return bytes.substr(0, size);
}

}  // namespace zero::mcp
