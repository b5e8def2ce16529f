#include "hooks/matcher.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/wildcard.hpp"

namespace zero::hooks {
namespace {

constexpr std::string_view shared_mcp_prefix = "mcp__";

/// What others call mcp__my-server__getIssue is mcp_my_server_getissue here.
std::string with_our_mcp_names(std::string_view pattern) {
  std::string ours = replace_all(lowercase(pattern), "__", "_");
  bool in_class = false;
  for (char& c : ours) {
    if (c == '[' || c == ']') in_class = c == '[';
    if (c == '-' && !in_class) c = '_';
  }
  return ours;
}

}  // namespace

Matcher::Matcher(std::string text) : text_(std::move(text)) {
  if (!std::ranges::all_of(text_,
                           [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "_-*|, "); })) {
    expressions_.push_back(std::make_shared<Regex>(text_));
    if (contains(text_, shared_mcp_prefix))
      expressions_.push_back(std::make_shared<Regex>(with_our_mcp_names(text_)));
    return;
  }
  for (const std::string& name : split(text_, "|, ")) {
    wildcards_.push_back(name);
    if (!name.starts_with(shared_mcp_prefix)) continue;
    const bool names_a_tool = name.find("__", shared_mcp_prefix.size()) != npos;
    wildcards_.push_back(with_our_mcp_names(name) + (names_a_tool ? "" : "*"));
  }
}

bool Matcher::matches(const Strings& names) const {
  return matches_all() || std::ranges::any_of(names, [&](const std::string& name) {
           return matches_any(wildcards_, name) ||
                  std::ranges::any_of(expressions_, [&](const auto& one) { return one->found_in(name); });
         });
}

}  // namespace zero::hooks
