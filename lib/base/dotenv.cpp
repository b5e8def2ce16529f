#include "base/dotenv.hpp"

#include <algorithm>
#include <optional>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::dotenv {
namespace {

std::optional<std::string_view> name_in(std::string_view before_equals) {
  constexpr std::string_view keyword = "export";
  std::string_view name = trim(before_equals);
  if (name.starts_with(keyword) && name.size() > keyword.size() && ascii::is_blank(name[keyword.size()])) {
    name = trim(name.substr(keyword.size()));
  }
  const auto belongs = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "_.-"); };
  return !name.empty() && std::ranges::all_of(name, belongs) ? std::optional(name) : std::nullopt;
}

/// A `#` starts a comment only after a blank, so that a password may hold one.
std::string_view without_comment(std::string_view value) {
  return trim(value.substr(0, std::min(value.find(" #"), value.find("\t#"))));
}

/// What is inside the quotes that `text` starts with, if they close and only a comment follows them.
std::optional<std::string_view> quoted_start(std::string_view text) {
  if (text.empty() || !ascii::is_one_of(text[0], "\"'`")) return std::nullopt;
  size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[0] == '"' && text[end] == '\\' ? 2 : 1;
  if (end >= text.size()) return std::nullopt;
  const size_t next = text.find_first_not_of(" \t\r;", end + 1);
  if (next != npos && text[next] != '\n' && text[next] != '#') return std::nullopt;
  return text.substr(1, end - 1);
}

std::string unescaped(std::string_view text) {
  constexpr std::string_view letters = "nrt\"\\$`";
  constexpr std::string_view meanings = "\n\r\t\"\\$`";
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t escape = text[i] == '\\' && i + 1 < text.size() ? letters.find(text[i + 1]) : npos;
    out += escape == npos ? text[i] : meanings[escape];
    if (escape != npos) ++i;
  }
  return out;
}

/// Reads the value that `text` starts with, and leaves `text` at the line after it.
void take_value(std::string_view& text, Assignment& assignment) {
  const std::string_view start = text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
  const std::optional<std::string_view> inside = quoted_start(start);
  if (!inside) {
    assignment.value = assignment.written = without_comment(take_line(text));
    return;
  }
  assignment.written = *inside;
  assignment.value = replace_all(*inside, "\r\n", "\n");
  if (start[0] == '"') assignment.value = unescaped(assignment.value);
  text = start.substr(inside->size() + 2);
  take_line(text);
}

}  // namespace

std::vector<Assignment> parse(std::string_view text) {
  std::vector<Assignment> assignments;
  text = utf8::without_bom(text);
  for (size_t line = 1; !text.empty(); ++line) {
    const size_t equals = text.find_first_of("=\n");
    const auto name = equals != npos && text[equals] == '=' ? name_in(text.substr(0, equals)) : std::nullopt;
    if (!name) {
      take_line(text);
      continue;
    }
    text.remove_prefix(equals + 1);
    assignments.push_back({.name = std::string(*name), .line = line});
    take_value(text, assignments.back());
    line += std::ranges::count(assignments.back().written, '\n');
  }
  return assignments;
}

}  // namespace zero::dotenv
