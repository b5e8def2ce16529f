#include "mask/forms.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mask/escapes.hpp"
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

/// Empty if it runs into a placeholder, or is the name of a function or of a JSON member. A full stop after
/// it belongs to the sentence.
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
  if (input.at(end) == Input::masked || input.at(end) == '(' || input.has(end, "\":")) return {begin, begin};
  while (end > begin && ascii::is_one_of(input.before(end), ".:")) --end;
  return {begin, end};
}

/// Strict enough to tell a key from an identifier in source code.
bool looks_generated(std::string_view token) {
  const auto changes_kind = [](char a, char b) { return ascii::is_digit(a) && ascii::is_letter(b); };
  size_t changes = 0;
  for (size_t i = 1; i < token.size(); ++i) changes += changes_kind(token[i - 1], token[i]);
  const bool is_expression = contains(token, ".") && longest_alnum_run(token) < 20;
  return token.size() >= 16 && !is_expression && !is_made_of_words(token) &&
         (changes >= 2 || std::ranges::count_if(token, ascii::is_digit) >= 6);
}

/// After a scheme only a token can follow, or in documents a word such as "token" or "YOUR_API_KEY".
bool is_more_than_a_word(std::string_view token) {
  if (token.size() < 8 || token.starts_with('%') || is_placeholder(token)) return false;
  if (std::ranges::any_of(token, ascii::is_digit)) return true;
  if (std::ranges::none_of(token, ascii::is_lower) || lowercase(token).starts_with("your")) return false;
  if (!contains(token, "-") && is_made_of_words(token)) return false;  // a variable
  return token.size() >= 16 || std::ranges::count_if(token, ascii::is_upper) >= 3;
}

bool is_commit_hash(std::string_view token) {
  return token.size() == 40 && token.find_first_not_of("0123456789abcdef") == npos;
}

/// Whether the word at `position` is in lower case and follows another, as in a sentence and not in a header.
bool is_in_sentence(Input& input, size_t position) {
  return ascii::is_lower(input.at(position)) && input.before(position) == ' ' &&
         ascii::is_letter(input.before(position, 2));
}

/// Whether a token with no known scheme before it is a credential, and not a hash, a tag or an id.
bool is_bare_credential(Input& input, Span name, Span token) {
  const std::string_view text = input.text(token);
  if (!looks_generated(text)) return false;
  const bool is_authorization = lowercase(input.text(name)) == "authorization";
  if (is_commit_hash(text) && (is_authorization || is_in_sentence(input, name.begin))) return false;
  const bool is_image_tag = token.begin == name.end + 1 && input.at(name.end) == ':' &&
                            (input.before(name.begin) == '/' || is_in_sentence(input, name.begin) ||
                             (ascii::is_lower(input.at(name.begin)) && input.before(name.begin, 2) == ':'));
  if (is_image_tag) return false;
  // In "lastAuthorization" the name is only the end of another, whose value may be any id.
  const bool ends_name = ascii::is_alnum(input.before(name.begin)) && input.before(name.begin, 2) != '\\';
  return !ends_name || (is_opaque(text) && std::ranges::any_of(text, ascii::is_upper) &&
                        std::ranges::any_of(text, ascii::is_lower) && !text.starts_with("sha"));
}

/// "password" as documents vary it: "my_password", "p4ssw0rd", "pa%2Fssword".
bool is_word_for_password(std::string_view password) {
  constexpr std::string_view digits = "@430$";
  constexpr std::string_view letters = "aaeos";
  std::string word;
  for (const char c : lowercase(percent_decoded(password))) {
    if (ascii::is_one_of(c, digits)) {
      word += letters[digits.find(c)];
    } else if (ascii::is_alnum(c)) {
      word += c;
    }
  }
  for (const std::string_view lead : {"my", "your", "the", "some", "test", "user"}) {
    if (word.starts_with(lead)) word.erase(0, lead.size());
  }
  return word.empty() ||
         is_one_of(word, "password passwd pass pwd secret token apikey changeme example foobar");
}

/// What documents, tests and templates write in a password's place.
bool is_example_password(std::string_view user, std::string_view password, std::string_view host) {
  const auto in_name = [](char c) { return ascii::is_letter(c) || c == '_'; };
  const bool is_variable = (password.starts_with('$') && std::ranges::all_of(password.substr(1), in_name)) ||
                           password.starts_with("$(") || password.starts_with("%(");
  const bool is_example_host = is_one_of(host, "host hostname localhost example.com example.org");
  const bool is_word = password.size() < 8 && std::ranges::all_of(password, ascii::is_lower);
  // People do use "P@ssw0rd", so such a spelling is an example only for a host that is one.
  if (is_word_for_password(password) && (is_example_host || std::ranges::all_of(password, in_name)))
    return true;
  return password.size() <= 3 || is_variable || password == stand_in_value || is_placeholder(password) ||
         (is_word && is_example_host) || (password == user && is_commonplace(password));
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
  // The value follows one separator. After a comma it is the next argument of a call, and so is quoted.
  const std::string_view between = input.text({mark.end, begin});
  const size_t separator = between.find_first_of(":=,");
  if (separator == npos || between.find(',', separator + 1) != npos) return std::nullopt;
  if (between[separator] == ',' && between.find_first_of("\"'", separator) == npos) return std::nullopt;
  Span token = token_at(input, begin);
  if (is_bare_credential(input, mark, token)) return token;
  if (token.end == begin || input.at(token.end) != ' ') return std::nullopt;
  const bool usual_scheme =
      is_listed(input.text(token), {"bearer", "basic", "token", "bot", "negotiate", "ntlm"});
  token = token_at(input, input.skip(token.end, 8, ascii::is_blank));
  const bool secret =
      usual_scheme ? is_more_than_a_word(input.text(token)) : is_bare_credential(input, mark, token);
  return secret ? std::optional(token) : std::nullopt;
}

std::optional<Span> bearer_token(Input& input, Span mark) {
  const Span token = token_at(input, mark.end);
  if (is_commit_hash(input.text(token)) && is_in_sentence(input, mark.begin)) return std::nullopt;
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
  const std::string_view host = cut(authority.substr(at + 1), ':').first;
  // In docker://image:tag@sha256:digest there is no password.
  if (host == "sha256" || is_example_password(authority.substr(0, colon), input.text(password), host))
    return std::nullopt;
  return password;
}

std::optional<Span> gateway_token(Input& input, Span mark) {
  constexpr size_t longest_url = 256;
  size_t bar = mark.end;
  // A `|` in a query separates the items of a list, so the search stops at a `?`.
  for (int c = 0; (c = input.at(bar)) != '|' && (c != '%' || !input.has_in_any_case(bar, "%7c")); ++bar) {
    if (bar - mark.end == longest_url || !(ascii::is_alnum(c) || ascii::is_one_of(c, "./-_:~%@\\[]")))
      return std::nullopt;
  }
  const size_t begin = bar + (input.at(bar) == '|' ? 1 : 3);
  size_t end = input.skip(begin, longest_token,
                          [](int c) { return in_base64_url(c) || ascii::is_one_of(c, ".~+/=%"); });
  if (input.at(end) == Input::masked) return std::nullopt;
  while (end > begin && input.before(end) == '.') --end;
  return looks_generated(input.text({begin, end})) ? std::optional(Span{begin, end}) : std::nullopt;
}

}  // namespace zero::mask
