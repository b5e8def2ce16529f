#include "mask/file_kind.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "mask/names.hpp"

namespace zero::mask {
namespace {

/// An INI file starts with a bracket too.
bool starts_as_json(std::string_view text) {
  if (text.starts_with('{')) return true;
  const std::string_view rest = trim(text.substr(1));
  return text.starts_with('[') && (rest.starts_with('{') || (rest.starts_with('"') && text.ends_with(']')));
}

Format format_of(std::string_view path, std::string_view name, std::string_view extension,
                 std::string_view text) {
  if (extension == "pub" || name.starts_with("known_hosts") || name.starts_with("authorized_keys") ||
      path.ends_with(".ssh/config")) {
    return Format::none;
  }
  if (contains(name, "netrc") || name == ".authinfo") return Format::netrc;
  if (contains(name, "pgpass")) return Format::pgpass;
  if (contains(name, "htpasswd")) return Format::htpasswd;
  if (is_one_of(extension, "js cjs mjs jsx ts mts cts tsx py rb php go rs java kt kts lua dart swift"))
    return Format::source;
  if (starts_as_json(text) || extension == "json") return Format::json;
  if (text.starts_with('<')) return Format::xml;
  if (extension == "properties") return Format::properties;
  return extension == "toml" ? Format::toml : Format::lines;
}

}  // namespace

FileKind kind_of_file(std::string_view path, std::string_view text) {
  const std::string name = lowercase(path.substr(path.rfind('/') + 1));
  Strings parts = split(name, ".");
  const bool is_template =
      std::erase_if(parts,
                    [](const std::string& part) {
                      return is_one_of(part, "example examples sample template tmpl tpl dist");
                    }) > 0 ||
      name.ends_with("-example") || name.ends_with("-sample") || name.ends_with("_example");
  const std::string extension = parts.empty() ? "" : parts.back();
  const Format format = format_of(path, name, extension, text);
  const bool is_token = parts.size() == 1 && extension.ends_with("token") && !contains(text, "_TOKEN=");
  const bool is_key = is_one_of(extension, "key pem p8 pk8 p12 pfx ppk jks keystore") ||
                      (name.starts_with("id_") && format != Format::source && format != Format::none) ||
                      (parts.size() == 1 && name.starts_with("ssh_host_"));
  return {format, is_template, is_key || is_token, format == Format::lines && is_credential_name(name)};
}

}  // namespace zero::mask
