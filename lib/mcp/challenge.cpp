#include "mcp/challenge.hpp"

#include <algorithm>

namespace zero::mcp {
namespace {

void drop_leading(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::string take_until(std::string_view& text, std::string_view enders) {
  const std::string_view word = text.substr(0, text.find_first_of(enders));
  text.remove_prefix(word.size());
  return std::string(word);
}

std::string take_parameter_value(std::string_view& text) {
  drop_leading(text, "= \t");
  if (!text.starts_with('"')) return take_until(text, ", \t");
  std::string value;
  size_t at = 1;
  for (; at < text.size() && text[at] != '"'; ++at)
    value += text[text[at] == '\\' && at + 1 < text.size() ? ++at : at];
  text.remove_prefix(std::min(at + 1, text.size()));
  return value;
}

}  // namespace

Challenge Challenge::parse(std::string_view header) {
  Challenge challenge;
  bool of_bearer = false;
  for (drop_leading(header, ", \t"); !header.empty(); drop_leading(header, ", \t")) {
    const std::string word = lowercase(take_until(header, "=, \t"));
    drop_leading(header, " \t");
    if (!header.starts_with('=')) {
      of_bearer = word == "bearer";
      continue;
    }
    const std::string value = take_parameter_value(header);
    if (of_bearer && word == "error") challenge.error = value;
    if (of_bearer && word == "scope") challenge.scopes = split(value, " ");
    if (of_bearer && word == "resource_metadata") challenge.metadata_url = value;
  }
  return challenge;
}

Strings scope_union(Strings scopes, const Strings& more) {
  for (const std::string& scope : more) {
    if (std::ranges::find(scopes, scope) == scopes.end()) scopes.push_back(scope);
  }
  return scopes;
}

}  // namespace zero::mcp
