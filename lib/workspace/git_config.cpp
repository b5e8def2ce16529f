#include "workspace/git_config.hpp"

#include "base/text.hpp"

namespace zero::workspace {
namespace {

std::string_view take_until(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

char take_char(std::string_view& text) {
  if (text.empty()) return '\n';
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

void append_escaped(std::string& value, std::string_view& text) {
  if (text.starts_with("\r\n")) text.remove_prefix(1);
  switch (const char escaped = take_char(text)) {
    case '\n': break;
    case 'n': value += '\n'; break;
    case 't': value += '\t'; break;
    default: value += escaped;
  }
}

/// Takes text up to and including the unquoted `end`, or to the end of the line.
std::string take_value(std::string_view& text, char end) {
  std::string value;
  bool quoted = false;
  for (char next = 0; (next = take_char(text)) != '\n' && (quoted || next != end);) {
    if (next == '"') {
      quoted = !quoted;
    } else if (next == '\\') {
      append_escaped(value, text);
    } else if (!quoted && (next == '#' || next == ';')) {
      take_until(text, "\n");
    } else {
      value += next;
    }
  }
  return std::string(trim(value));
}

}  // namespace

std::vector<GitSetting> parse_git_config(std::string_view text) {
  std::vector<GitSetting> settings;
  std::string section;
  std::string subsection;
  while (!text.empty()) {
    const std::string key = lowercase(trim(take_until(text, "[=#;\n")));
    const char stop = take_char(text);
    if (stop == '[') {
      section = lowercase(take_until(text, " \t.]\n"));
      subsection = take_value(text, ']');
    } else if (stop == '=') {
      settings.push_back({concat(section, ".", key), take_value(text, '\n'), subsection});
    } else if (stop != '\n') {
      take_until(text, "\n");
    }
  }
  return settings;
}

}  // namespace zero::workspace
