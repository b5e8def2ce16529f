#pragma once

#include <string>
#include <string_view>
#include <vector>

// Finds the values in a file of settings, and where they stand. The readers are lenient, since a file that
// its own program would reject still holds its secrets.
namespace zero::mask {

enum class Format {
  none,   ///< holds no settings that could be secret
  words,  ///< only a word that is alone on its line is a value
  lines,  ///< .env, shell, INI and YAML
  toml,
  properties,
  json,
  source,  ///< a program, in which only string literals are values
  xml,
  netrc,
  pgpass,
  htpasswd,
};

struct FileSetting {
  std::string name;            ///< empty for a value that stands alone
  std::string_view written;    ///< a view into the text, without its quotes
  std::string value;           ///< with its escapes undone
  bool is_credential = false;  ///< its place in the file says so, whatever its name
  bool is_comment = false;
  bool needs_quotes = false;  ///< it is a bare number, in a format where a bare word would not parse
};

using FileSettings = std::vector<FileSetting>;

FileSettings settings_in(std::string_view text, Format format);

/// Reads the lines of Format::lines, toml or properties.
void read_lines(std::string_view text, Format format, FileSettings& out);
/// Reads JSON, source code, or a list or table in the brackets of TOML or YAML. `name` is that of the whole.
void read_nested(std::string_view text, Format format, std::string_view name, FileSettings& out);
/// The inside of a string in double quotes, with its backslash escapes undone.
std::string without_escapes(std::string_view written);

}  // namespace zero::mask
