#include "mask/secret_files.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/dotenv.hpp"
#include "base/encoding.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mask/embedded.hpp"
#include "mask/names.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

constexpr size_t longest_key = 16 * KiB;

/// In a secret file, what looks like a key is taken for one under any name.
void learn_setting(Registry& registry, std::string_view name, std::string_view value) {
  if (value.size() > longest_key) return;
  is_opaque(value) ? registry.add_credential(name, value) : registry.add_variable(name, value);
  if (name != "auth" && name != "_auth") return;
  // Docker and npm keep "user:password" in base64.
  if (const auto login = from_base64(value)) registry.add_credential("password", cut(*login, ':').second);
}

void learn_json(Registry& registry, std::string_view name, const Json& value) {
  if (value.is_string()) learn_setting(registry, name, value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (const auto& item : value.items())
    learn_json(registry, value.is_object() ? item.key() : name, item.value());
}

void learn_assignments(Registry& registry, std::string_view text) {
  for (const dotenv::Assignment& assignment : dotenv::parse(text)) {
    learn_setting(registry, assignment.name, assignment.value);
    // Programs disagree on escapes, and on whether a `#` with no blank before it starts a comment.
    if (assignment.written != assignment.value) learn_setting(registry, assignment.name, assignment.written);
    if (contains(assignment.value, "#"))
      learn_setting(registry, assignment.name, cut(assignment.value, '#').first);
  }
}

std::string_view without_any_of(std::string_view text, std::string_view edges) {
  text.remove_prefix(std::min(text.find_first_not_of(edges), text.size()));
  return text.substr(0, text.find_last_not_of(edges) + 1);
}

/// A line of INI, YAML, .npmrc or broken JSON, a URL, or a token alone. An old key that is commented out may
/// still work, so comments count too.
void learn_line(Registry& registry, std::string_view line) {
  line = trim(line.substr(std::min(line.find_first_not_of(" \t#;-"), line.size())));
  if (line.size() > longest_key) return;
  const size_t separator = std::min({line.find('='), line.find(": "), line.find(":\t"), line.find("\":")});
  if (separator == npos || line.find_first_not_of('=', separator) == npos)
    return learn_setting(registry, "", line);
  std::string_view name = without_any_of(line.substr(0, separator), " \t\"'{");
  if (contains(name, "://")) return learn_setting(registry, "", line);
  name.remove_prefix(name.find_last_of(" :") + 1);  // "export NAME", "//registry/:_authToken"
  const std::string_view value = trim(line.substr(line.find_first_of("=:", separator) + 1));
  const auto parsed = dotenv::parse(concat("value=", value.substr(0, value.size() - value.ends_with("\","))));
  learn_setting(registry, name, parsed.front().value);
}

/// Certificates are public, and the lines of private keys are learnt by themselves.
void learn_lines(Registry& registry, std::string_view text) {
  for (bool in_pem_block = false; !text.empty();) {
    const std::string_view line = take_line(text);
    if (contains(line, "-----BEGIN ")) in_pem_block = true;
    if (!in_pem_block) learn_line(registry, line);
    if (contains(line, "-----END ")) in_pem_block = false;
  }
}

void learn_netrc(Registry& registry, std::string_view text) {
  const auto take_word = [&] {
    text = trim(text);
    const bool quoted = text.starts_with('"');
    size_t end = quoted;
    while (end < text.size() && !ascii::is_one_of(text[end], quoted ? "\"" : " \t\r\n")) {
      end += quoted && text[end] == '\\' ? 2 : 1;
    }
    const std::string_view word = text.substr(0, end + quoted);
    text.remove_prefix(word.size());
    return quoted ? dotenv::parse(concat("word=", word)).front().value : std::string(word);
  };
  while (!text.empty()) {
    const std::string keyword = take_word();
    if (keyword == "password" || keyword == "account") registry.add_credential(keyword, take_word());
  }
}

/// Lines of fields between colons, of which the last is the secret and the others serve as its name.
void learn_table(Registry& registry, std::string_view text, size_t fields) {
  while (!text.empty()) {
    const std::string_view line = chomp(take_line(text));
    Strings row(1);
    for (size_t i = 0; i < line.size(); ++i) {
      if (line[i] == ':' && row.size() < fields) {
        row.emplace_back();
      } else {
        row.back() += line[i] == '\\' && i + 1 < line.size() ? line[++i] : line[i];
      }
    }
    if (row.size() < fields) continue;
    const std::string secret = std::move(row.back());
    row.pop_back();
    registry.add_credential(join(row, ":"), secret);
  }
}

bool holds_public_keys(std::string_view name) {
  return name.ends_with(".pub") || name.starts_with("known_hosts") || name.starts_with("authorized_keys");
}

/// A file such as access-token or master.key, whose one word may have any form.
bool is_bare_token(std::string_view name, std::string_view text) {
  if (text.size() > longest_key || text.find_first_of(" \t\n") != npos || contains(text, "://")) return false;
  const bool assigns = contains(text.substr(0, text.find_last_not_of('=')), "=");
  return !assigns && (is_credential_name(name) || name == "credentials");
}

}  // namespace

void learn_file(Registry& registry, std::string_view file_name, std::string_view content) {
  const std::string name = lowercase(file_name.substr(file_name.rfind('/') + 1));
  const std::string_view text = trim(utf8::without_bom(content));
  if (holds_public_keys(name)) return;
  // Some loaders of such files end a line at a lone CR.
  if (contains(text, "\r") && !contains(text, "\n"))
    learn_file(registry, name, replace_all(text, "\r", "\n"));
  if (name.ends_with("netrc")) return learn_netrc(registry, text);
  if (name.ends_with("pgpass")) return learn_table(registry, text, 5);
  if (name.ends_with("htpasswd")) return learn_table(registry, text, 2);
  if (text.starts_with('{') || text.starts_with('[')) {
    const Json document = json::parse_or_null(text);
    if (document.is_structured()) return learn_json(registry, "", document);
  }
  const bool binary_key = name.ends_with(".key") || name.ends_with(".p12") || name.ends_with(".pfx");
  if (binary_key && !utf8::is_valid(text)) {
    if (text.size() <= longest_key) registry.add_credential("", text);
    return;
  }
  if (is_bare_token(name, text)) registry.add_credential("", text);
  for (const std::string& line : private_key_lines(text)) registry.add_credential("", line);
  learn_assignments(registry, text);
  learn_lines(registry, text);
}

}  // namespace zero::mask
