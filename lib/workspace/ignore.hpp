#pragma once

#include <string_view>
#include <vector>

#include "base/path.hpp"
#include "base/wildcard.hpp"

namespace zero::workspace {

/// The .gitignore rules in force at some point of a walk.
class IgnoreRules {
 public:
  /// Adds the rules in `text`, which apply beneath `directory` and override all earlier ones.
  void add(const Path& directory, std::string_view text);
  bool ignores(const Path& path, bool is_directory) const;

  size_t size() const { return rules_.size(); }
  /// Forgets the rules added since size() was `size`.
  void truncate(size_t size) { rules_.erase(rules_.begin() + static_cast<ptrdiff_t>(size), rules_.end()); }

 private:
  struct Rule {
    size_t directory_length;
    PathPattern pattern;
    bool negated;
    bool directories_only;
  };
  std::vector<Rule> rules_;
};

/// Like git, this takes an ignore file that is a link, or can't be read, for an empty one.
std::string read_ignore_file(int directory, const Path& name);

}  // namespace zero::workspace
