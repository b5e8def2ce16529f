#include "map/lines.hpp"

#include "base/utf8.hpp"

namespace zero::map {

Error bad_line(size_t number, std::string_view why) {
  return {Exit::usage, concat("line ", number, ": ", why)};
}

void Lines::feed(std::string_view bytes) {
  is_all_fed_ = bytes.empty();
  std::string text;
  for (const char byte : is_all_fed_ ? "\n" : bytes) {
    const bool ends_crlf = std::exchange(is_after_cr_, byte == '\r') && byte == '\n';
    if (!ends_crlf) text += byte == '\r' ? '\n' : byte;
  }
  lines_.feed(text);
}

std::optional<std::string_view> Lines::next() {
  std::optional<std::string_view> line;
  try {
    line = lines_.next();
  } catch (const Error& error) {
    throw bad_line(number_ + 1, error.what());
  }
  if (!line) return std::nullopt;
  ++number_;
  if (const bool has_nul = line->find('\0') != npos; has_nul || !utf8::is_valid(*line)) {
    throw bad_line(
        number_,
        concat(has_nul ? "it holds NUL bytes, so it" : "it",
               " is not UTF-8 text; save it as that, or convert it with iconv -f ENCODING -t UTF-8"));
  }
  return utf8::without_bom(*line);
}

}  // namespace zero::map
