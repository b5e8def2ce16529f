#include "scan/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <unordered_map>

#include "base/utf8.hpp"

namespace zero::scan {
namespace {

constexpr int32_t replacement_character = 0xFFFD;
constexpr int32_t first_tag = 0xE0000;

/// Each row starts with the ASCII that the rest look like. Those that Unicode decomposes to it are left out.
constexpr std::u32string_view twins[]{
    U"aаАαΑɑᴀᎪ", U"bвВьЬβΒʙᏴƅ", U"cсСϲᴄᏟ",     U"dԁᴅᎠđĐ",  U"eеЕєεΕᴇᎬɛ", U"fꜰϜƒ",
    U"gɡɢԌցᏀ",   U"hһҺнНΗʜհᎻħ", U"iіІιΙıɪɩӀ",  U"jјЈϳᴊᎫȷ", U"kкКκΚᴋᏦ",   U"lӏʟᏞłŁ",
    U"mмМΜᴍᎷ",   U"nпηΝɴո",     U"oоОοΟσᴏօøØ", U"pрРρΡᴘᏢ", U"qԛԚզ",      U"rгʀᎡ",
    U"sѕЅꜱᏚ",    U"tтТτΤᴛᎢ",    U"uυμᴜս",      U"vνѵᴠᏙ",   U"wԝԜѡωᴡᎳ",   U"xхХχΧ",
    U"yуУүҮγΥʏ", U"zΖᴢᏃ",       U"'‘’ʼ",       U"<‹〈⟨",   U">›〉⟩",     U".。",
};

/// Alphabets of boxed and circled capitals that have no decomposition.
constexpr std::array<int32_t, 3> boxed_alphabets{0x1F150, 0x1F170, 0x1F1E6};

int32_t take_code(std::string_view& text) {
  int32_t code = 0;
  const auto size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  text.remove_prefix(size > 0 ? size : 1);
  return size > 0 ? code : replacement_character;
}

bool is_invisible(int32_t code) {
  if (code == '\t' || code == '\n' || code == '\r') return false;
  const utf8proc_property_t& property = *utf8proc_get_property(code);
  const bool is_tag_block = code >= first_tag && code < first_tag + 0x1000;  // much of it is unassigned
  const bool is_annotation = code >= 0xFFF9 && code <= 0xFFFB;
  return property.ignorable || property.category == UTF8PROC_CATEGORY_CC || is_tag_block || is_annotation;
}

/// Persian and the Indic scripts are spelt with joiners, and so are some emoji.
bool shapes(int32_t code, int32_t previous) {
  constexpr int32_t first_arabic = 0x600;
  constexpr int32_t emoji_selector = 0xFE0F;
  const bool is_joiner = code == 0x200C || code == 0x200D;
  if (is_joiner && previous == emoji_selector) return true;
  return (is_joiner || code == emoji_selector) && previous >= first_arabic && !is_invisible(previous);
}

char twin_of(int32_t code) {
  static const auto known = [] {
    std::unordered_map<int32_t, char> table;
    for (const std::u32string_view row : twins) {
      for (const char32_t twin : row.substr(1)) table[static_cast<int32_t>(twin)] = static_cast<char>(row[0]);
    }
    for (const int32_t first : boxed_alphabets) {
      for (char letter = 'a'; letter <= 'z'; ++letter) table[first + letter - 'a'] = letter;
    }
    return table;
  }();
  if (code < 0x80) return static_cast<char>(code);
  const auto found = known.find(code);
  return found == known.end() ? ' ' : found->second;
}

void append_likeness(std::string& out, int32_t code) {
  if (code >= first_tag + ' ' && code <= first_tag + '~') code -= first_tag;
  if (is_invisible(code)) return;
  constexpr auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK);
  std::array<int32_t, 4> parts{};
  const auto count = utf8proc_decompose_char(code, parts.data(), parts.size(), options, nullptr);
  for (const int32_t part : std::span(parts).first(std::clamp<ptrdiff_t>(count, 0, parts.size())))
    out += twin_of(part);
}

/// Moves the start of `text`, up to the first byte that may need a look, to `out`.
void move_plain_start(std::string_view& text, std::string& out) {
  size_t size = 0;
  while (size < text.size() && ((text[size] >= ' ' && text[size] <= '~') || text[size] == '\n')) ++size;
  out += text.substr(0, size);
  text.remove_prefix(size);
}

std::string spelling_of(int32_t code) {
  if (code < 0x80) return utf8::escape_of(static_cast<char>(code));
  std::array<char, 16> name{};
  std::snprintf(name.data(), name.size(), "<U+%04X>", static_cast<unsigned>(code));
  return name.data();
}

std::string replace_invisible(std::string_view text, std::string (*replacement_for)(int32_t code)) {
  std::string out;
  for (int32_t previous = 0; !text.empty();) {
    const size_t size_before = out.size();
    move_plain_start(text, out);
    if (text.empty()) break;
    if (out.size() > size_before) previous = 0;
    const int32_t code = take_code(text);
    const bool kept = !is_invisible(code) || shapes(code, previous);
    out += kept ? character(code) : replacement_for(code);
    previous = kept ? code : 0;
  }
  return out;
}

}  // namespace

std::string without_invisible(std::string_view text) {
  return replace_invisible(text, [](int32_t /*code*/) { return std::string(); });
}

std::string with_invisible_shown(std::string_view text) {
  return replace_invisible(utf8::escaped(text), spelling_of);
}

std::string ascii_likeness(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (move_plain_start(text, out); !text.empty(); move_plain_start(text, out)) {
    const int32_t code = take_code(text);
    append_likeness(out, code == '\f' || code == '\v' ? ' ' : code);
  }
  return out;
}

std::string character(uint32_t code) {
  if (code > 0x10FFFF || !utf8proc_codepoint_valid(static_cast<int32_t>(code))) return "";
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<int32_t>(code), bytes.data())};
}

}  // namespace zero::scan
