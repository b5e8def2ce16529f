#include "scan/decoding.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/ascii.hpp"
#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mask/escapes.hpp"
#include "scan/unicode.hpp"

namespace zero::scan {
namespace {

constexpr int max_layers = 3;
constexpr size_t shortest_encoded = 16;
constexpr size_t shortest_wrapped_line = 60;

/// What the text up to `end` stands for.
struct Decoded {
  size_t end;
  std::string text;
};

constexpr auto base64_digits = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) table[c] = ascii::is_alnum(c) || ascii::is_one_of(c, "+/-_");
  return table;
}();

/// For each character, a bit for each kind of escape that it may begin or continue. Man pages and code are
/// full of backslashes and brackets that are none.
constexpr auto escape_starts = [] {
  struct Kinds {
    uint8_t as_first;
    uint8_t as_second;
  };
  constexpr std::string_view kinds[]{"%0123456789abcdefABCDEF", R"(\01234567xuUnrt\"'/)", "&#aglnqsz",
                                     "<!/beisuw"};
  std::array<Kinds, 256> table{};
  for (size_t i = 0; i < std::size(kinds); ++i) {
    const auto bit = static_cast<uint8_t>(1 << i);
    table[kinds[i][0]].as_first = bit;
    for (const char second : kinds[i].substr(1)) table[second].as_second |= bit;
  }
  return table;
}();

size_t end_of_run(std::string_view text, size_t at) {
  while (at < text.size() && base64_digits[static_cast<unsigned char>(text[at])]) ++at;
  return at;
}

/// In either alphabet, with no padding.
std::string from_base64_run(std::string digits) {
  std::ranges::replace(digits, '-', '+');
  std::ranges::replace(digits, '_', '/');
  if (digits.size() % 4 == 1) digits.pop_back();
  digits.resize((digits.size() + 3) / 4 * 4, '=');
  return from_base64(digits).value_or("");
}

std::string from_hex_run(std::string digits) {
  for (size_t i = 0; i + 1 < digits.size(); i += 2)
    digits[i / 2] = static_cast<char>(16 * ascii::hex_value(digits[i]) + ascii::hex_value(digits[i + 1]));
  digits.resize(digits.size() / 2);
  return digits;
}

/// The last character may be cut.
bool starts_like_text(std::string_view bytes) {
  const auto is_control = [](unsigned char c) { return c < ' ' && !ascii::is_one_of(c, "\t\r\n"); };
  return !bytes.empty() && std::ranges::none_of(bytes, is_control) &&
         utf8::is_valid(utf8::head(bytes, bytes.size() - 1));
}

/// Long runs are mostly paths, names and hashes, so only the start is tried before the whole is decoded.
std::optional<Decoded> read_encoded(mask::Input& input, size_t at, size_t end) {
  std::string_view line = input.text({at, end});
  if (line.size() < shortest_encoded) return std::nullopt;
  const std::string_view start = line.substr(0, 2 * shortest_encoded);
  const bool is_hex = std::ranges::all_of(start, [](char c) { return ascii::hex_value(c) >= 0; });
  const auto is_common = [&](auto kind) {
    return 8 * std::ranges::count_if(start, kind) > std::ssize(start);
  };
  if (!is_hex && !(is_common(ascii::is_upper) && is_common(ascii::is_lower))) return std::nullopt;
  const auto decode = is_hex ? from_hex_run : from_base64_run;
  if (!starts_like_text(decode(std::string(start.substr(0, shortest_encoded))))) return std::nullopt;

  std::string digits(line);
  while (line.size() >= shortest_wrapped_line && line.size() % 4 == 0) {
    const std::optional<mask::Reading> wrap = mask::read_wrap(input, end);
    if (!wrap) break;
    end = end_of_run(input.text(), wrap->end);
    digits += line = input.text({wrap->end, end});
  }
  return Decoded{end, concat(" ", decode(std::move(digits)), " ")};
}

/// The run itself, or what follows its last slash, as in a URL. Moves `at` to where the meaning starts.
std::optional<Decoded> read_run(mask::Input& input, size_t& at, size_t end) {
  if (std::optional<Decoded> whole = read_encoded(input, at, end)) return whole;
  const size_t slash = input.text({at, end}).rfind('/');
  if (slash == npos) return std::nullopt;
  at += slash + 1;
  return read_encoded(input, at, end);
}

std::optional<Decoded> read_numbered_entity(std::string_view text, size_t at) {
  const bool is_hex = at + 2 < text.size() && ascii::to_lower(text[at + 2]) == 'x';
  const std::string_view digits = text.substr(at + (is_hex ? 3 : 2));
  uint32_t code = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 10);
  if (error != std::errc()) return std::nullopt;
  const size_t end = stop - text.data();
  return Decoded{end + (text.substr(end).starts_with(';') ? 1 : 0), character(code)};
}

/// An entity, or a tag that a browser shows as nothing and that may so stand in the middle of a word.
std::optional<Decoded> read_markup(std::string_view text, size_t at) {
  // clang-format off
  static constexpr std::pair<std::string_view, std::string_view> spellings[]{
    {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&nbsp;", " "},
    {"&shy;", ""}, {"&zwj;", ""}, {"&zwnj;", ""}, {"<b>", ""}, {"</b>", ""}, {"<i>", ""}, {"</i>", ""},
    {"<u>", ""}, {"</u>", ""}, {"<em>", ""}, {"</em>", ""}, {"<strong>", ""}, {"</strong>", ""},
    {"<span>", ""}, {"</span>", ""}, {"<wbr>", ""}, {"<br>", " "}, {"<!---->", ""}, {"<!-- -->", ""},
  };
  // clang-format on
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("&#")) return read_numbered_entity(text, at);
  for (const auto& [spelling, meaning] : spellings) {
    if (rest.starts_with(spelling)) return Decoded{at + spelling.size(), std::string(meaning)};
  }
  return std::nullopt;
}

std::optional<Decoded> read_escaped(mask::Input& input, size_t at) {
  const char first = input.text()[at];
  if (first == '&' || first == '<') return read_markup(input.text(), at);
  const auto escape = first == '%' || first == '\\' ? mask::read_escape(input, at) : std::nullopt;
  return escape ? std::optional(Decoded{escape->end, std::string(escape->meaning())}) : std::nullopt;
}

/// The next character that may start an escape, or the start of the next long run. There is no branch at the
/// end of each word, which would be mispredicted.
size_t next_candidate(const std::string& text, size_t at) {
  for (size_t run = 0; at < text.size(); ++at) {
    const unsigned char c = text[at];
    run = (run + 1) & -static_cast<size_t>(base64_digits[c]);
    if (escape_starts[c].as_first & escape_starts[static_cast<unsigned char>(text[at + 1])].as_second)
      return at;
    if (run == shortest_encoded) return at + 1 - run;
  }
  return npos;
}

/// Returns whether the decoded text may hold another layer of encoding.
bool take_off_a_layer(std::string& text) {
  mask::Input input(text, true);
  std::string out;
  size_t copied = 0;
  bool may_be_more = false;
  for (size_t at = 0; (at = next_candidate(text, at)) != npos;) {
    const size_t end = end_of_run(text, at);
    const std::optional<Decoded> meaning = end == at ? read_escaped(input, at) : read_run(input, at, end);
    if (!meaning) {
      at = std::max(end, at + 1);
      continue;
    }
    out.append(text, copied, at - copied).append(meaning->text);
    may_be_more |= meaning->text.size() != 1 || !ascii::is_one_of(meaning->text[0], " \t\r\n\"'-");
    at = copied = meaning->end;
  }
  if (copied > 0) text = std::move(out.append(text, copied));
  return may_be_more;
}

}  // namespace

std::string decoded(std::string_view text) {
  std::string current(text);
  for (int layer = 0; layer < max_layers && take_off_a_layer(current);) ++layer;
  return current;
}

}  // namespace zero::scan
