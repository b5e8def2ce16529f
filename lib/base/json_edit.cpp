#include "base/json_edit.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/utf8.hpp"

namespace zero::json {
namespace {

constexpr std::string_view white_space = " \t\r\n";

/// Where a member stands in the text.
struct Member {
  std::string name;
  size_t begin;
  size_t value;
  size_t end;
  size_t next;  ///< the comma or the brace that follows
};

struct ObjectLayout {
  std::vector<Member> members;
  size_t closing_brace;

  /// If two members have the same name, the last one counts.
  const Member* find(const std::string& name) const {
    const auto found = std::ranges::find(members.rbegin(), members.rend(), name, &Member::name);
    return found == members.rend() ? nullptr : &*found;
  }
};

size_t skip_filler(std::string_view text, size_t at) {
  while (text.at(at = text.find_first_not_of(white_space, at)) == '/')
    at = text[at + 1] == '/' ? text.find_first_of("\r\n", at) : text.find("*/", at + 2) + 2;
  return at;
}

size_t skip_token(std::string_view text, size_t at) {
  if (contains("{}[],:", text.substr(at, 1))) return at + 1;
  if (text[at] != '"') return text.find_first_of(",]}/ \t\r\n", at);
  while (text.at(++at) != '"') at += text[at] == '\\' ? 1 : 0;
  return at + 1;
}

size_t skip_value(std::string_view text, size_t at) {
  for (int depth = 0;; at = skip_filler(text, at)) {
    depth += text[at] == '{' || text[at] == '[' ? 1 : text[at] == '}' || text[at] == ']' ? -1 : 0;
    at = skip_token(text, at);
    if (depth == 0) return at;
  }
}

ObjectLayout layout_of(std::string_view text, size_t opening_brace) {
  ObjectLayout layout{.closing_brace = skip_filler(text, opening_brace + 1)};
  for (size_t at = layout.closing_brace; text[layout.closing_brace] != '}';) {
    const size_t name_end = skip_token(text, at);
    const size_t value = skip_filler(text, skip_filler(text, name_end) + 1);
    const size_t end = skip_value(text, value);
    layout.closing_brace = skip_filler(text, end);
    layout.members.push_back(
        {parse(text.substr(at, name_end - at)).get<std::string>(), at, value, end, layout.closing_brace});
    if (text[layout.closing_brace] == ',') at = skip_filler(text, layout.closing_brace + 1);
  }
  return layout;
}

/// The innermost object on the way to the path's last name, and how many names lead there.
std::pair<ObjectLayout, size_t> descend(std::string_view text, const Strings& path) {
  ObjectLayout layout = layout_of(text, skip_filler(text, text.size() - utf8::without_bom(text).size()));
  size_t depth = 0;
  for (; depth + 1 < path.size(); ++depth) {
    const Member* member = layout.find(path[depth]);
    if (!member || text[member->value] != '{') break;
    layout = layout_of(text, member->value);
  }
  return {std::move(layout), depth};
}

}  // namespace

std::string with_member(std::string text, const Strings& path, const Json& value) {
  const auto [layout, depth] = descend(text, path);
  Json nested = value;
  for (size_t i = path.size() - 1; i > depth; --i) nested = Json::object({{path[i], std::move(nested)}});
  const std::string outer_line = concat(contains(text, "\r\n") ? "\r\n" : "\n", std::string(2 * depth, ' '));
  const std::string line = outer_line + "  ";
  const std::string written = replace_all(pretty(nested), "\n", line);
  if (const Member* member = layout.find(path[depth]))
    return text.replace(member->value, member->end - member->value, written);

  const size_t end = text.find_last_not_of(white_space, layout.closing_brace - 1) + 1;
  text.insert(end,
              concat(line, dump(path[depth]), ": ", written, end == layout.closing_brace ? outer_line : ""));
  return layout.members.empty() ? text : text.insert(layout.members.back().end, ",");
}

std::string without_member(std::string text, const Strings& path) {
  while (true) {
    const auto [layout, depth] = descend(text, path);
    const Member* member = depth + 1 == path.size() ? layout.find(path.back()) : nullptr;
    if (!member) return text;
    const bool is_last = member == &layout.members.back();
    if (!is_last) text.erase(member->next, 1);
    // If nothing else follows on its line, the line goes with it.
    const bool ends_line = contains("\r\n", text.substr(text.find_first_not_of(" \t", member->end), 1));
    const size_t begin =
        ends_line ? text.find_last_not_of(white_space, member->begin - 1) + 1 : member->begin;
    text.erase(begin, member->end - begin);
    if (is_last && layout.members.size() > 1) text.erase((member - 1)->next, 1);
  }
}

}  // namespace zero::json
