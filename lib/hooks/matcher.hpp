#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/regex.hpp"
#include "base/text.hpp"

namespace zero::hooks {

/// Picks the tools that a hook is for: a list of names with `*`, as in "Edit|mcp_*", or else a regular
/// expression that is looked for in the name.
class Matcher {
 public:
  Matcher() = default;
  /// Throws an Error if it is a regular expression with a fault.
  explicit Matcher(std::string text);

  const std::string& text() const { return text_; }
  bool matches_all() const {
    return (wildcards_.empty() && expressions_.empty()) || text_ == "*" || text_ == ".*";
  }
  /// Whether it matches any of these names for one thing.
  bool matches(const Strings& names) const;

 private:
  std::string text_;
  Strings wildcards_;
  std::vector<std::shared_ptr<const Regex>> expressions_;
};

}  // namespace zero::hooks
