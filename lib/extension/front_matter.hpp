#pragma once

#include <map>
#include <string>

#include "base/text.hpp"

namespace zero::extension {

/// A Markdown file, which may start with YAML between two lines of "---".
struct FrontMatterFile {
  std::map<std::string, Strings> fields;  ///< a scalar is a list of one
  std::string body;

  /// Empty if there is no such field.
  std::string text(const std::string& key) const;
  bool flag(const std::string& key, bool otherwise = false) const;
};

/// Throws an Error that names the line.
FrontMatterFile parse_manifest(std::string_view text);
std::string format_manifest(const FrontMatterFile& manifest);

}  // namespace zero::extension
