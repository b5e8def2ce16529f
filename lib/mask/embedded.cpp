#include "mask/embedded.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "mask/escapes.hpp"
#include "mask/names.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

void add_raw_and_decoded(std::vector<Credential>& out, std::string_view name, std::string_view value) {
  out.push_back({std::string(name), std::string(value), value});
  if (contains(value, "%")) out.push_back({std::string(name), percent_decoded(value), value});
}

/// The "user:password" of a URL, given what follows its "://".
std::string_view userinfo_of(std::string_view rest) {
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  if (contains(rest, "@sha256:")) return rest.substr(0, 0);  // an image, with its tag and its digest
  if (contains(authority, "@")) return authority.substr(0, authority.rfind('@'));
  // People leave a `/` or `#` in a password unescaped. What would be the port is then no number.
  const std::string_view port = authority.substr(authority.rfind(':') + 1);
  const bool broken = contains(authority, ":") && !authority.starts_with('[') && !parse_count(port);
  return broken && contains(rest, "@") ? rest.substr(0, rest.rfind('@')) : "";
}

/// A gateway's token is given as `URL|token`. A `|` in a query separates the items of a list.
void add_gateway_token(std::vector<Credential>& out, std::string_view url) {
  const size_t bar = std::min({url.find('|'), url.find("%7C"), url.find("%7c")});
  if (bar == npos || contains(url.substr(0, bar), "?")) return;
  std::string_view token = url.substr(bar + (url[bar] == '|' ? 1 : 3));
  token = token.substr(0, token.find_first_of("\"'<>,;"));
  if (!is_commonplace(token)) add_raw_and_decoded(out, "", token);
}

void add_from_urls(std::vector<Credential>& out, std::string_view text) {
  for (size_t at = 0; (at = text.find("://")) != npos;) {
    text.remove_prefix(at + 3);
    std::string_view url = text.substr(0, text.find("://"));
    url = url.substr(0, url.find_first_of(" \t\r\n"));
    const auto [user, password] = cut(userinfo_of(url), ':');
    if (!password.empty()) add_raw_and_decoded(out, concat("//", user), password);
    if (is_opaque(user)) out.push_back({"", std::string(user), user});
    // A `|` before the host is part of the password.
    add_gateway_token(out, url.substr(userinfo_of(url).size()));
  }
}

/// Go's MySQL driver takes `user:password@tcp(host)/database`.
void add_from_data_source(std::vector<Credential>& out, std::string_view text) {
  const size_t at = std::min(text.find("@tcp("), text.find("@unix("));
  if (at == npos || contains(text, "://")) return;
  const auto [user, password] = cut(text.substr(0, at), ':');
  if (!user.empty() && !password.empty()) out.push_back({std::string(user), std::string(password), password});
}

/// A command line with `--password value`.
void add_from_options(std::vector<Credential>& out, std::string_view text) {
  for (size_t at = 0; (at = text.find("--")) != npos;) {
    const auto [option, rest] = cut(text.substr(at), ' ');
    const std::string_view value = cut(rest, ' ').first;
    text = rest;
    if (contains(option, "=") || value.empty() || ascii::is_one_of(value[0], "-\"'") ||
        option.starts_with("--no-"))
      continue;
    if (option.ends_with("password") || option.ends_with("token") || option.ends_with("api-key"))
      out.push_back({std::string(option), std::string(value), value});
  }
}

void add_from_parameters(std::vector<Credential>& out, std::string_view text) {
  if (!contains(text, "=")) return;
  const std::string_view separators = contains(text, "://") ? "?&;, \t\r\n" : ";, \t\r\n";
  while (!text.empty()) {
    const std::string_view parameter = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.size(), parameter.size() + 1));
    auto [name, value] = cut(parameter, '=');
    while (!value.empty() && ascii::is_one_of(value.front(), "\"'")) value.remove_prefix(1);
    while (!value.empty() && ascii::is_one_of(value.back(), "\"'\\")) value.remove_suffix(1);
    const std::string folded = lowercase(name);
    // The name must be a name: LS_COLORS has "*.key=01".
    const auto in_name = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "_.-"); };
    if (value.empty() || !std::ranges::all_of(name, in_name)) continue;
    if (is_credential_name(name) || (folded == "pwd" && !value.starts_with('/')) || folded == "sig")
      add_raw_and_decoded(out, name, value);
  }
}

}  // namespace

std::vector<Credential> credentials_inside(std::string_view value) {
  std::vector<Credential> out;
  add_from_urls(out, value);
  add_from_data_source(out, value);
  add_from_options(out, value);
  add_from_parameters(out, value);
  return out;
}

Strings pieces_of_credential(std::string_view value) {
  Strings pieces;
  if (contains(value, "-----BEGIN ")) return pieces;
  const auto [scheme, token] = cut(value, ' ');
  if (lowercase(scheme) == "bearer" || lowercase(scheme) == "basic") pieces.emplace_back(trim(token));
  const bool is_url = contains(value, "://");
  if (is_url && contains(value, "|")) pieces.emplace_back(cut(value, '|').second);
  for (std::string& word : split(value, is_url ? "/?&=#|:@" : ",;: \t\r\n\"'")) {
    if (word != value && is_opaque(word)) pieces.push_back(std::move(word));
  }
  return pieces;
}

}  // namespace zero::mask
