#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zero {

/// Whether `name` matches a shell pattern of `*`, `?` and `[...]`.
bool wildcard_match(const std::string& pattern, const std::string& name);
bool matches_any(const std::vector<std::string>& patterns, const std::string& name);

/// A pattern for relative paths, as git reads one: `*` stays within a name, and `**` spans directories.
class PathPattern {
 public:
  /// With no slash but a final one, the pattern matches a name at any depth.
  explicit PathPattern(std::string_view pattern);
  bool matches(std::string_view path) const;

 private:
  std::vector<std::string> segments_;
  bool anchored_;
};

/// "*.{c,h}" gives "*.c" and "*.h". Throws an Error past 256 alternatives or the length of a path.
std::vector<std::string> expand_braces(std::string_view pattern);

/// A glob with braces, such as "src/**/*.{c,h}". With no slash it matches a name at any depth.
class GlobPattern {
 public:
  explicit GlobPattern(std::string_view pattern);
  bool matches(std::string_view relative_path) const;

 private:
  std::vector<PathPattern> alternatives_;
};

}  // namespace zero
