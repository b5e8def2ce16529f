#pragma once

#include <string_view>
#include <vector>

#include "base/wildcard.hpp"

namespace zero::tools {

/// A glob with braces, such as "src/**/*.{c,h}". With no slash it matches a name at any depth.
class GlobPattern {
 public:
  explicit GlobPattern(std::string_view pattern);
  bool matches(std::string_view relative_path) const;

 private:
  std::vector<PathPattern> alternatives_;
};

}  // namespace zero::tools
