#include "base/json_string.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::json {
namespace {

constexpr std::string_view escaped_characters = "\"\\\n\t\r";
constexpr std::string_view escape_letters = "\"\\ntr";

constexpr std::array<bool, 256> is_plain = [] {
  std::array<bool, 256> plain{};
  for (int byte = ' '; byte < 0x80; ++byte) plain.at(byte) = byte != '"' && byte != '\\';
  return plain;
}();

/// Moves the start of `text` that is the same in JSON to `out`.
void move_plain(std::string_view& text, std::string& out) {
  const size_t size =
      std::ranges::find_if(text, [](unsigned char byte) { return !is_plain[byte]; }) - text.begin();
  out.append(text.data(), size);
  text.remove_prefix(size);
}

/// Takes the bytes up to the next ASCII byte that needs no escape. In valid UTF-8 these are whole characters.
std::string_view take_special(std::string_view& text) {
  const size_t size =
      std::ranges::find_if(text, [](unsigned char byte) { return is_plain[byte]; }) - text.begin();
  return std::exchange(text, text.substr(size)).substr(0, size);
}

void append_special(std::string& out, std::string_view special) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (special.find_first_not_of(escaped_characters) == npos) {
    for (const char c : special) (out += '\\') += escape_letters[escaped_characters.find(c)];
  } else if (std::ranges::none_of(special, is_ascii) && utf8::is_valid(special)) {
    out += special;
  } else {
    const std::string quoted = Json(special).dump(-1, ' ', false, Json::error_handler_t::replace);
    out.append(quoted, 1, quoted.size() - 2);
  }
}

}  // namespace

void append_quoted(std::string& out, std::string_view text) {
  constexpr size_t room_for_what_follows = 256;
  // Reserving up front avoids holding a long text twice while the string grows.
  const size_t likely_size = out.size() + text.size() + text.size() / 8 + room_for_what_follows;
  if (likely_size > out.capacity()) out.reserve(likely_size);
  out += '"';
  for (move_plain(text, out); !text.empty(); move_plain(text, out)) append_special(out, take_special(text));
  out += '"';
}

size_t find_closing_quote(std::string_view text) {
  for (size_t end = text.find('"'); end != npos; end = text.find('"', end + 1)) {
    size_t backslashes = 0;
    while (backslashes < end && text[end - backslashes - 1] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return end;
  }
  return npos;
}

bool unescape(std::string_view escaped, std::string& out) {
  out.clear();
  for (move_plain(escaped, out); !escaped.empty(); move_plain(escaped, out)) {
    const size_t known = escaped.size() > 1 && escaped[0] == '\\' ? escape_letters.find(escaped[1]) : npos;
    if (known == npos) {
      const Json rest = parse_or_null(concat('"', escaped, '"'));
      if (rest.is_string()) out += rest.get_ref<const std::string&>();
      return rest.is_string();
    }
    out += escaped_characters[known];
    escaped.remove_prefix(2);
  }
  return true;
}

}  // namespace zero::json
