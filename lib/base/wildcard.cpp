#include "base/wildcard.hpp"

#include <fnmatch.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero {

bool wildcard_match(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

PathPattern::PathPattern(std::string_view pattern)
    : segments_(split(pattern, "/")), anchored_(pattern.starts_with('/') || segments_.size() != 1) {
  // "a/**" means what is inside a, and not a itself.
  if (anchored_ && !segments_.empty() && segments_.back() == "**") segments_.emplace_back("*");
}

bool PathPattern::matches(std::string_view path) const {
  if (!anchored_) return wildcard_match(segments_.front(), std::string(path.substr(path.rfind('/') + 1)));
  const Strings names = split(path, "/");
  // Going back only to the latest `**` is enough, and keeps the time quadratic at worst.
  size_t segment = 0;
  size_t name = 0;
  std::optional<std::pair<size_t, size_t>> retry;
  while (name < names.size()) {
    if (segment < segments_.size() && segments_[segment] == "**") {
      retry = {++segment, name};
    } else if (segment < segments_.size() && wildcard_match(segments_[segment], names[name])) {
      ++segment;
      ++name;
    } else if (retry) {
      segment = retry->first;
      name = ++retry->second;
    } else {
      return false;
    }
  }
  return segment == segments_.size();
}

Strings expand_braces(std::string_view pattern) {
  constexpr size_t max_expansions = 256;
  const size_t close = pattern.find('}');
  const size_t open = pattern.rfind('{', close);
  if (close == std::string_view::npos || open == std::string_view::npos) return {std::string(pattern)};
  Strings patterns;
  for (const std::string& choice : split(pattern.substr(open + 1, close - open - 1), ",")) {
    const Strings expanded =
        expand_braces(concat(pattern.substr(0, open), choice, pattern.substr(close + 1)));
    patterns.insert(patterns.end(), expanded.begin(), expanded.end());
    if (patterns.size() > max_expansions)
      throw Error(concat("the pattern has over ", max_expansions, " alternatives"));
  }
  return patterns;
}

}  // namespace zero
