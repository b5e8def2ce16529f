#include "service/harmless.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace zero::service {
namespace {

constexpr size_t longest_short_word = 7;
constexpr size_t longest_plain_word = 13;

/// The values of these are prose, or names that systemd or the host defines.
constexpr std::string_view wordy_directives =
    "Description After Before Wants Requires Requisite BindsTo PartOf Conflicts WantedBy RequiredBy Alias "
    "Type Restart KillMode OOMPolicy User Group Slice StandardInput StandardOutput StandardError "
    "SyslogIdentifier ProtectSystem ProtectHome TimeoutSec TimeoutStartSec TimeoutStopSec";
/// What follows one of these flags or names is withheld however plain it is.
constexpr std::string_view risky_names = "t u p k a w tk tkn tok dsn cert user login pin";

/// "restart", "Restart" or "RESTART".
bool is_dictionary_shaped(std::string_view word) {
  return word.size() <= longest_plain_word && std::ranges::all_of(word, ascii::is_letter) &&
         (std::ranges::none_of(word.substr(1), ascii::is_upper) ||
          std::ranges::none_of(word, ascii::is_lower));
}

/// "10", "90s" or "512M".
bool is_quantity(std::string_view word) {
  const size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  return digits > 0 && digits <= longest_short_word &&
         (digits == word.size() || is_one_of(word.substr(digits), "ms s sec m min h d K M G T"));
}

bool is_word_or_quantity(std::string_view part) {
  return is_dictionary_shaped(part) || is_quantity(part);
}

bool is_short_or_word(std::string_view part) {
  return part.size() <= longest_short_word || is_dictionary_shaped(part);
}

bool all_parts(std::string_view word, bool (*is_plain)(std::string_view)) {
  return std::ranges::all_of(split(word, "/._-"), is_plain);
}

/// A webhook keeps its secret in the path, so a URL's path may hold only short words.
bool is_bare_url(std::string_view after_scheme) {
  const auto [authority, path] = cut(after_scheme, '/');
  const auto [host, port] = cut(authority, ':');
  const auto is_short_word = [](std::string_view part) {
    return part.size() <= longest_short_word && (is_word_or_quantity(part) || part.size() <= 2);
  };
  return all_parts(host, is_short_or_word) && (port.empty() || parse_count(port)) && !contains(path, ":") &&
         std::ranges::all_of(split(path, "/."), is_short_word);
}

bool is_harmless_word(std::string_view word, bool is_prose) {
  if (const size_t scheme = word.find("://"); scheme != npos)
    return all_parts(word.substr(0, scheme), is_word_or_quantity) && is_bare_url(word.substr(scheme + 3));
  if (contains(word, ":")) return false;
  if (word.starts_with('/') || word.starts_with("-/") || word.starts_with("./") || word.starts_with("~/"))
    return all_parts(word, is_short_or_word);
  const bool may_be_long = is_prose || word.starts_with("--");
  return (may_be_long || word.size() <= longest_short_word) && all_parts(word, is_word_or_quantity);
}

/// "-t", "-sSu", "-uNAME", "--user" or "APP_DSN".
bool is_risky_name(std::string_view word) {
  const std::string name = lowercase(word);
  if (name.size() > 1 && name[0] == '-' && ascii::is_letter(name[1]))
    return is_one_of(name.substr(1, 1), risky_names) || is_one_of(name.substr(name.size() - 1), risky_names);
  return std::ranges::any_of(split(name, "_-."), [](const std::string& part) {
    return part.size() > 1 && is_one_of(part, risky_names);
  });
}

}  // namespace

bool is_harmless(std::string_view line) {
  line = trim(line);
  const auto is_known = [](char c) {
    return ascii::is_alnum(c) || ascii::is_one_of(c, " \t/._-=:,;\"'[]()#~*%");
  };
  if (!std::ranges::all_of(line, is_known)) return false;
  const bool is_comment = line.starts_with('#') || line.starts_with(';');
  const auto [directive, value] = cut(line, '=');
  const bool is_prose = contains(line, "=") ? is_one_of(trim(directive), wordy_directives) : is_comment;
  if (is_prose && !is_comment) line = value;

  for (const std::string& word : split(line, " \t,;\"'[]()#*")) {
    std::string_view rest = word;
    for (size_t equals = 0; (equals = rest.find('=')) != npos; rest.remove_prefix(equals + 1)) {
      const std::string_view name = rest.substr(0, equals);
      const auto in_name = [](char c) { return ascii::is_letter(c) || ascii::is_one_of(c, "_-."); };
      // Base64 ends in what looks like a name with no value.
      const bool has_value = equals + 1 < rest.size() && rest[equals + 1] != '=';
      const bool is_name = std::ranges::all_of(name, in_name) && (has_value || name.starts_with("Exec"));
      if (is_risky_name(name) || !(is_name || is_harmless_word(name, false))) return false;
    }
    if (rest.starts_with('-') && is_risky_name(rest)) return false;
    // A specifier, as in %h/bin, stands for a directory or a name.
    if (rest.size() > 1 && rest[0] == '%' && ascii::is_letter(rest[1])) rest.remove_prefix(2);
    if (contains(rest, "%") || !is_harmless_word(rest, is_prose)) return false;
  }
  return true;
}

}  // namespace zero::service
