#include "workspace/ignore.hpp"

#include <fcntl.h>

#include "os/file.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::workspace {
namespace {

/// A blank that a backslash escapes stays.
std::string_view without_trailing_blanks(std::string_view line) {
  size_t size = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ' ' || line[i] == '\r') continue;
    if (line[i] == '\\') ++i;
    size = i + 1;
  }
  return line.substr(0, size);
}

}  // namespace

void IgnoreRules::add(const Path& directory, std::string_view text) {
  for (text = utf8::without_bom(text); !text.empty();) {
    const std::string_view line = without_trailing_blanks(chomp(take_line(text)));
    // To git, a doubled slash matches nothing.
    if (line.empty() || line.starts_with('#') || contains(line, "//")) continue;
    const bool negated = line.starts_with('!');
    rules_.push_back(
        {directory.native().size(), PathPattern(line.substr(negated ? 1 : 0)), negated, line.ends_with('/')});
  }
}

bool IgnoreRules::ignores(const Path& path, bool is_directory) const {
  for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule) {
    if (rule->directories_only && !is_directory) continue;
    if (rule->pattern.matches(std::string_view(path.native()).substr(rule->directory_length)))
      return !rule->negated;
  }
  return false;
}

std::string read_ignore_file(int directory, const Path& name) {
  const os::Fd file(openat(directory, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file) return "";
  const os::Stat status = os::status_of(file);
  return S_ISREG(status.st_mode) ? os::read_at(file, 0, std::min<size_t>(status.st_size, MiB), name.native())
                                 : "";
}

}  // namespace zero::workspace
