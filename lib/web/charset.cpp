#include "web/charset.hpp"

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/regex.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::web {
namespace {

constexpr size_t sniffed_size = 2 * KiB;

/// Browsers read ISO 8859-1 and ASCII as this, too.
std::string from_windows_1252(std::string_view bytes) {
  // From 0x80 on, padded to three bytes each.
  constexpr std::string_view extras = "€   ‚ƒ „…†‡ˆ ‰Š ‹Œ    Ž       ‘’“”•–—˜ ™š ›œ    ž Ÿ ";
  static_assert(extras.size() == 3 * 0x20);
  std::string out;
  for (const unsigned char byte : bytes) {
    if (byte < 0x80) {
      out += static_cast<char>(byte);
    } else if (byte < 0xA0) {
      out += trim(extras.substr(3 * (byte - 0x80), 3));
    } else {
      out += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(byte & 0xBF)};
    }
  }
  return out;
}

}  // namespace

std::string text_of(std::string_view body, std::string_view content_type) {
  const std::string_view start = body.substr(0, sniffed_size);
  if (const std::optional<BinaryFormat> format = binary_format_of(body))
    throw Error(concat("it is not text but ", content_type.empty() ? format->name : content_type));
  if (utf8::is_valid(body)) return std::string(utf8::without_bom(body));

  static const Regex declaration(R"((?:charset|encoding) *= *["']?([\w-]+))");
  static const Regex western("^(iso-?8859-1|latin-?1|(windows-|cp)1252|(us-)?ascii)$");
  const std::string head = concat(content_type, " ", lowercase(utf8::repair(start)));
  const std::string_view charset = declaration.capture(head).value_or("");
  if (charset.empty() || charset == "utf-8" || charset == "utf8") return std::string(utf8::without_bom(body));
  if (western.found_in(charset)) return from_windows_1252(body);
  throw Error(concat("it is in the character set ", charset, ", which cannot be read"));
}

}  // namespace zero::web
