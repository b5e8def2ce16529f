#include "mask/values.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/text.hpp"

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

bool is_path(std::string_view value) {
  if (value.starts_with("./") || value.starts_with("../") || value.starts_with("~/")) return true;
  const auto in_plain_path = [](char c) { return ascii::is_lower(c) || ascii::is_one_of(c, "/._-"); };
  if (contains(value, "/") && std::ranges::all_of(value, in_plain_path)) return true;
  // One key in 64 that is written in base64 starts with a slash too.
  if (!value.starts_with('/') || value.find_first_of("+=") != std::string_view::npos) return false;
  const std::string_view top_folder = cut(value.substr(1), '/').first;
  return top_folder.size() >= 3 && is_plain_word(top_folder);
}

bool is_reference(std::string_view value) {
  const auto in_name = [](char c) { return ascii::is_upper(c) || c == '_'; };
  return (value.starts_with("${") && value.ends_with('}')) ||
         (value.starts_with("$(") && value.ends_with(')')) ||
         (value.starts_with('$') && std::ranges::all_of(value.substr(1), in_name));
}

}  // namespace

bool is_no_value(std::string_view value) {
  constexpr std::array<std::string_view, 11> switches{"",   "0",  "1",   "true", "false", "yes",
                                                      "no", "on", "off", "null", "none"};
  return std::ranges::find(switches, lowercase(value)) != switches.end() || is_reference(value);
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
  return text.find_first_of("=:") != npos || !std::ranges::all_of(split(text, " \t\r\n"), is_prose);
}

bool is_opaque(std::string_view value) {
  const auto in_key = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "+/=_-."); };
  return value.size() >= 20 && std::ranges::all_of(value, in_key) && longest_alnum_run(value) >= 16 &&
         std::ranges::any_of(value, ascii::is_digit) && std::ranges::any_of(value, ascii::is_letter) &&
         !is_path(value);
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
