#include "workspace/ignore.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::workspace {

void IgnoreRules::add(const Path& folder, std::string_view text) {
  for (text = utf8::without_bom(text); !text.empty();) {
    std::string_view line = chomp(take_line(text));
    while ((line.ends_with(' ') && !line.ends_with("\\ ")) || line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty() || line.starts_with('#')) continue;
    const bool negated = line.starts_with('!');
    rules_.push_back(
        {folder.native().size(), PathPattern(line.substr(negated ? 1 : 0)), negated, line.ends_with('/')});
  }
}

bool IgnoreRules::ignores(const Path& path, bool is_folder) const {
  for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule) {
    if (rule->folders_only && !is_folder) continue;
    if (rule->pattern.matches(std::string_view(path.native()).substr(rule->folder_length)))
      return !rule->negated;
  }
  return false;
}

}  // namespace zero::workspace
