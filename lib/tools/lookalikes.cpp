#include "tools/lookalikes.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::tools {
namespace {

/// Each starts with the ASCII character.
constexpr std::string_view lookalike_groups[]{
    " \u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000",
    "'\u2018\u2019\u02bc\u2032",
    "\"\u201c\u201d\u201e\u2033",
    "-\u2010\u2011\u2012\u2013\u2014\u2212",
};

/// `text` with each character replaced by what `convert` makes of it and of its group, which may be empty.
std::string map_characters(std::string_view text, const auto& convert) {
  std::string out;
  while (!text.empty()) {
    const std::string_view character = utf8::take_character(text);
    const auto* group = std::ranges::find_if(lookalike_groups, [&](std::string_view members) {
      return utf8::is_valid(character) && contains(members, character);
    });
    out += convert(character, group == std::end(lookalike_groups) ? "" : *group);
  }
  return out;
}

}  // namespace

std::string lookalike_pattern(std::string_view text) {
  return map_characters(text, [](std::string_view character, std::string_view group) {
    if (!group.empty()) return concat("[", group[0] == '-' ? "\\" : "", group, "]");
    if (character == "\n") return std::string("\\r?\\n");
    return concat(ascii::is_one_of(character[0], "\\^$.|?*+()[]{}") ? "\\" : "", character);
  });
}

std::string lookalike_key(std::string_view name) {
  return utf8::fold(map_characters(name, [](std::string_view character, std::string_view group) {
    return group.empty() ? character : group.substr(0, 1);
  }));
}

}  // namespace zero::tools
