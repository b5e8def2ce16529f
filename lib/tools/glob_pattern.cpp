#include "tools/glob_pattern.hpp"

#include <algorithm>

namespace zero::tools {

GlobPattern::GlobPattern(std::string_view pattern) {
  for (const std::string& one : expand_braces(pattern))
    alternatives_.emplace_back(one.starts_with("./") ? one.substr(1) : one);
}

bool GlobPattern::matches(std::string_view relative_path) const {
  return std::ranges::any_of(alternatives_,
                             [&](const PathPattern& pattern) { return pattern.matches(relative_path); });
}

}  // namespace zero::tools
