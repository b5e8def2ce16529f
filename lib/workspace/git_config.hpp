#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zero::workspace {

struct GitSetting {
  std::string name;  ///< "section.key" in lower case, without any subsection
  std::string value;
  std::string subsection;
};

/// The settings in the text of a git config file, in order. It follows no include, and rejects nothing.
std::vector<GitSetting> parse_git_config(std::string_view text);

}  // namespace zero::workspace
