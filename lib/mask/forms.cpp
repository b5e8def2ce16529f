#include "mask/forms.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mask/stand_in.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

constexpr size_t longest_token = 16 * KiB;

bool in_base64_url(int c) {
  return ascii::is_alnum(c) || c == '-' || c == '_';
}
bool in_token(int c) {
  return ascii::is_alnum(c) || ascii::is_one_of(c, "-_.~+/|%");
}

bool is_listed(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::find(list, lowercase(word)) != list.end();
}

/// Empty if it runs into a placeholder. A full stop after it belongs to the sentence.
Span token_at(Input& input, size_t begin) {
  // Few, or a text of nothing but "api-key:" would be read again from each one.
  size_t separators_left = 4;
  size_t end = begin;
  for (; end - begin < longest_token; ++end) {
    const int c = input.at(end);
    const bool separates = (c == ':' || c == '=') && separators_left > 0;
    if (separates) --separators_left;
    if (!separates && !in_token(c) && !input.has(end, "\\/")) break;
  }
  if (input.at(end) == Input::masked) return {begin, begin};
  while (end > begin && ascii::is_one_of(input.before(end), ".:")) --end;
  return {begin, end};
}

/// Strict enough to tell a key from an identifier in source code.
bool looks_generated(std::string_view token) {
  const auto changes_kind = [](char a, char b) { return ascii::is_digit(a) && ascii::is_letter(b); };
  size_t changes = 0;
  for (size_t i = 1; i < token.size(); ++i) changes += changes_kind(token[i - 1], token[i]);
  const bool is_expression = contains(token, ".") && longest_alnum_run(token) < 20;
  return token.size() >= 16 && !is_expression &&
         (changes >= 2 || std::ranges::count_if(token, ascii::is_digit) >= 6);
}

/// After a scheme only a token can follow, or in documents a word such as "token" or "YOUR_API_KEY".
bool is_more_than_a_word(std::string_view token) {
  if (token.size() < 8 || token.starts_with('%')) return false;
  if (std::ranges::any_of(token, ascii::is_digit)) return true;
  if (std::ranges::none_of(token, ascii::is_lower) || lowercase(token).starts_with("your")) return false;
  return token.size() >= 16 || std::ranges::count_if(token, ascii::is_upper) >= 3;
}

/// What documents and templates write in a password's place.
bool is_stand_in(std::string_view password) {
  const auto in_name = [](char c) { return ascii::is_letter(c) || c == '_'; };
  return password.empty() || password == stand_in_value ||
         password.find_first_not_of("*xX.") == std::string_view::npos ||
         (password.starts_with('$') && std::ranges::all_of(password.substr(1), in_name)) ||
         password.starts_with("$(") || password.starts_with("%(") ||
         is_listed(password, {"password", "passwd", "pass", "pwd", "pw", "secret", "token", "%s", "%v"});
}

}  // namespace

std::optional<Span> web_token(Input& input, Span mark) {
  size_t end = input.skip(mark.end, longest_token, ascii::is_alnum);  // a header's JSON gives no - or _
  if (end - mark.begin < 12 || !input.has(end, ".eyJ")) return std::nullopt;
  end = input.skip(end + 1, longest_token, in_base64_url);
  if (input.at(end) != '.') return std::nullopt;
  return Span{mark.begin, input.skip(end + 1, longest_token, in_base64_url)};
}

std::optional<Span> header_value(Input& input, Span mark) {
  const size_t begin = input.skip(mark.end, 16, [](int c) { return ascii::is_one_of(c, " \t:=>,\"'\\[]"); });
  if (input.text({mark.end, begin}).find_first_of(":=,") == std::string_view::npos) return std::nullopt;
  Span token = token_at(input, begin);
  if (looks_generated(input.text(token))) return token;
  if (token.end == begin || input.at(token.end) != ' ') return std::nullopt;
  const bool usual_scheme =
      is_listed(input.text(token), {"bearer", "basic", "token", "bot", "negotiate", "ntlm"});
  token = token_at(input, input.skip(token.end, 8, ascii::is_blank));
  const bool secret =
      usual_scheme ? is_more_than_a_word(input.text(token)) : looks_generated(input.text(token));
  return secret ? std::optional(token) : std::nullopt;
}

std::optional<Span> bearer_token(Input& input, Span mark) {
  const Span token = token_at(input, mark.end);
  return looks_generated(input.text(token)) ? std::optional(token) : std::nullopt;
}

std::optional<Span> url_password(Input& input, Span mark) {
  constexpr size_t longest_authority = 2 * KiB;
  const auto in_authority = [](int c) {
    return ascii::is_alnum(c) || c >= 0x80 || ascii::is_one_of(c, ".-:@_~%!$&()*+,;=^");
  };
  const size_t end = input.skip(mark.end, longest_authority, in_authority);
  const std::string_view authority = input.text({mark.end, end});
  const size_t colon = authority.find(':');
  const size_t at = authority.rfind('@');
  if (at == std::string_view::npos || colon > at || input.at(end) == Input::masked) return std::nullopt;
  const Span password{mark.end + colon + 1, mark.end + at};
  return is_stand_in(input.text(password)) ? std::nullopt : std::optional(password);
}

}  // namespace zero::mask
