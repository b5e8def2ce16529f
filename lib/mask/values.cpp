#include "mask/values.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "mask/spans.hpp"
#include "mask/stand_in.hpp"

namespace zero::mask {
namespace {

/// "postgres", "Password", "CHANGE_ME" or "lm-studio". Anything longer may be a passphrase.
bool is_plain_word(std::string_view value) {
  constexpr size_t longest = 13;
  if (value.empty() || value.size() > longest) return false;
  const auto joins = [](char c) { return ascii::is_one_of(c, "-_ "); };
  const auto in_word = [&](char c) { return ascii::is_letter(c) || joins(c); };
  return std::ranges::all_of(value, in_word) && std::ranges::count_if(value, joins) <= 1 &&
         (std::ranges::none_of(value.substr(1), ascii::is_upper) ||
          std::ranges::none_of(value, ascii::is_lower));
}

bool is_reference(std::string_view value) {
  const auto in_name = [](char c) { return ascii::is_upper(c) || c == '_'; };
  const auto is_between = [&](std::string_view open, std::string_view close) {
    return value.starts_with(open) && value.ends_with(close);
  };
  return is_between("${", "}") || is_between("$(", ")") || is_between("{{", "}}") || is_between("<%", "%>") ||
         (value.starts_with('$') && std::ranges::all_of(value.substr(1), in_name));
}

/// Whether a run of letters could be a word or an abbreviation in a name.
bool is_pronounceable(std::string_view word) {
  size_t consonants = 0;
  for (const char c : word) {
    consonants = ascii::is_one_of(ascii::to_lower(c), "aeiouy") ? 0 : consonants + 1;
    if (consonants > 4) return false;
  }
  return word.size() <= 14;
}

}  // namespace

bool is_path(std::string_view value) {
  if (value.starts_with("./") || value.starts_with("../") || value.starts_with("~/")) return true;
  const auto in_plain_path = [](char c) { return ascii::is_lower(c) || ascii::is_one_of(c, "/._-"); };
  if (contains(value, "/") && std::ranges::all_of(value, in_plain_path)) return true;
  // One key in 64 that is written in base64 starts with a slash too.
  if (!value.starts_with('/') || value.find_first_of("+=") != std::string_view::npos) return false;
  const std::string_view top_directory = cut(value.substr(1), '/').first;
  return top_directory.size() >= 3 && is_plain_word(top_directory);
}

bool is_no_value(std::string_view value) {
  constexpr std::array<std::string_view, 11> switches{"",   "0",  "1",   "true", "false", "yes",
                                                      "no", "on", "off", "null", "none"};
  const std::string folded = lowercase(value);
  // Registering a long piece of a stand-in as a secret would mask the stand-in itself.
  return std::ranges::find(switches, folded) != switches.end() || is_reference(value) ||
         (value.size() >= 8 && contains(lowercase(stand_in_value), folded));
}

bool is_commonplace(std::string_view value) {
  constexpr std::ptrdiff_t fewest_characters = 8;
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  const auto is_rule = [&](char c) { return c == value[0] && !ascii::is_alnum(c); };
  return std::ranges::count_if(value, starts_character) < fewest_characters || is_plain_word(value) ||
         is_path(value) || std::ranges::all_of(value, is_rule);
}

bool may_hold_known_secret(std::string_view text) {
  const auto is_prose = [](std::string_view word) {
    while (!word.empty() && ascii::is_one_of(word.back(), ".,;!?")) word.remove_suffix(1);
    return is_commonplace(word);
  };
  constexpr size_t longest_examined = 4 * KiB;
  return text.size() > longest_examined || text.find_first_of("=:") != npos ||
         !std::ranges::all_of(split(text, " \t\r\n"), is_prose);
}

bool is_opaque(std::string_view value) {
  const auto in_key = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "+/=_-."); };
  return value.size() >= 20 && std::ranges::all_of(value, in_key) && longest_alnum_run(value) >= 16 &&
         std::ranges::any_of(value, ascii::is_digit) && std::ranges::any_of(value, ascii::is_letter) &&
         !is_path(value) && !is_made_of_words(value);
}

bool is_made_of_words(std::string_view value) {
  size_t numbers = 0;
  size_t digits = 0;
  size_t scraps = 0;  // runs of letters that are too short to be words
  size_t in_words = 0;
  size_t vowels = 0;
  for (size_t begin = 0, end = 0; begin < value.size(); begin = end) {
    const auto skip = [&](bool (*kind)(int)) {
      while (end < value.size() && kind(value[end])) ++end;
    };
    if (ascii::is_digit(value[begin])) {
      skip(ascii::is_digit);
      ++numbers;
      digits += end - begin;
      continue;
    }
    skip(ascii::is_upper);
    // The last capital of "XMLParser" starts the next word.
    if (end > begin + 1 && end < value.size() && ascii::is_lower(value[end])) {
      --end;
    } else {
      skip(ascii::is_lower);
    }
    const std::string_view word = value.substr(begin, end - begin);
    if (word.empty()) ++end;
    if (!is_pronounceable(word)) return false;
    if (word.size() >= 3) in_words += word.size();
    if (word.size() == 1 || word.size() == 2) ++scraps;
    vowels += std::ranges::count_if(lowercase(word), [](char c) { return ascii::is_one_of(c, "aeiouy"); });
  }
  return numbers <= 2 && digits <= 6 && scraps * 7 <= in_words && digits < in_words && vowels * 4 >= in_words;
}

bool is_placeholder(std::string_view value) {
  const std::string folded = lowercase(value);
  const auto in_phrase = [](char c) { return ascii::is_letter(c) || ascii::is_one_of(c, "<>-_ ."); };
  if (folded.ends_with("xxxxxxxx") || folded.find_first_not_of("x*.") == npos) return value.size() >= 3;
  if (!std::ranges::all_of(value, in_phrase)) return false;
  return (folded.starts_with('<') && folded.ends_with('>')) || folded.ends_with("...") ||
         contains(folded, "your-") || contains(folded, "your_") || folded.ends_with("-here") ||
         folded.ends_with("_here");
}

bool looks_real(std::string_view value) {
  const std::string folded = lowercase(value);
  for (const char* sign : {"example", "your", "change", "replace", "placeholder", "dummy", "xxxx", "://"}) {
    if (contains(folded, sign)) return false;
  }
  return value.size() >= 12 && std::ranges::any_of(value, ascii::is_letter) && !is_commonplace(value) &&
         !is_made_of_words(value);
}

bool holds_stand_in(std::string_view value) {
  // These are what is sure to be in its base64, at each of the three offsets.
  constexpr std::array renderings{stand_in_value, std::string_view("UkVEQUNURURfQllfWkVST"),
                                  std::string_view("JFREFDVEVEX0JZX1pFUk"),
                                  std::string_view("SRURBQ1RFRF9CWV9aRVJP")};
  return std::ranges::any_of(renderings, [&](std::string_view one) { return contains(value, one); });
}

bool holds_mask(std::string_view value) {
  return contains(value, placeholder) || holds_stand_in(value);
}

size_t longest_alnum_run(std::string_view text) {
  size_t longest = 0;
  size_t run = 0;
  for (const char c : text) {
    run = ascii::is_alnum(c) ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

}  // namespace zero::mask
