#include "mask/secret_files.hpp"

#include <algorithm>
#include <map>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "mask/file_kind.hpp"
#include "mask/names.hpp"
#include "mask/patterns.hpp"
#include "mask/pem.hpp"
#include "mask/settings.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

/// Docker and npm keep "user:password" in base64, and Kubernetes any value whose name ends in "-data".
void keep_base64(const FileSetting& setting, FileSecret& secret) {
  const bool is_login = is_one_of(setting.name, "auth _auth");
  if (!is_login && !setting.name.ends_with("-data") && setting.name != "_password") return;
  const std::string decoded = from_base64(setting.value).value_or("");
  const auto [user, password] = cut(decoded, ':');
  if (decoded.empty() || (is_login && password.empty())) return;
  secret.stand_in = to_base64(is_login ? concat(user, ":", stand_in_value) : std::string(stand_in_value));
  if (!contains(decoded, "\n"))
    secret.values.push_back({"password", is_login ? std::string(password) : decoded});
}

class SecretFinder {
 public:
  SecretFinder(const FileKind& kind, std::string_view text) : kind_(kind), text_(text) {}

  std::vector<FileSecret> find() && {
    const std::vector<PemBlock> blocks = pem_blocks_in(text_);
    for (const PemBlock& block : blocks) take_block(block);
    // What stands beside a certificate describes it.
    const Format format = kind_.is_key_file && !blocks.empty() ? Format::words : kind_.format;
    for (const FileSetting& setting : settings_in(text_, format)) take_setting(setting);
    for (const std::string_view value : values_of_known_form(text_))
      take_part({"", std::string(value), value});
    std::vector<FileSecret> secrets;
    secrets.reserve(secrets_.size());
    for (auto& [begin, secret] : secrets_) secrets.push_back(std::move(secret));
    return secrets;
  }

 private:
  void take_block(const PemBlock& block) {
    const bool is_example = kind_.is_template && longest_alnum_run(block.body) < 16;
    if (block.is_private && !is_example && !contains(block.body, stand_in_value))
      take({.written = block.body, .is_private_key = true});
    if (block.is_private || block.is_public) taken_.add(span_of(block.whole));
  }

  void take_setting(const FileSetting& setting, bool is_nested = false) {
    if (setting.written.empty()) return;
    if (is_secret(setting) && take(whole_value(setting))) return;
    for (const Credential& part : credentials_inside(setting.written)) take_part(part);
    // Whoever knows the last part of a webhook's URL can call it.
    const std::string_view last = setting.written.substr(setting.written.rfind('/') + 1);
    if (contains(lowercase(setting.name), "webhook") && is_opaque(last))
      take_part({"", std::string(last), last});
    if (is_nested || !setting.value.starts_with('{')) return;
    // A variable may hold a JSON document. If that was escaped, only the whole of it can be replaced.
    const bool is_escaped = setting.value != setting.written;
    FileSecret whole{.written = setting.written};
    for (const FileSetting& inner : settings_in(is_escaped ? setting.value : setting.written, Format::json)) {
      if (!is_escaped) take_setting(inner, true);
      if (is_escaped && is_secret(inner)) whole.values.push_back({inner.name, inner.value});
    }
    if (!whole.values.empty()) take(std::move(whole));
  }

  bool is_secret(const FileSetting& setting) const {
    const std::string_view value = trim(setting.value);
    if (!may_be_secret(value) || is_one_of(value, "Bearer Basic")) return false;
    // In a secret file, what looks like a key is taken for one under any name that doesn't say otherwise.
    if (!setting.is_credential && !is_credential_name(setting.name))
      return is_opaque(value) && !is_public_name(setting.name);
    if (is_path(value) && !contains(lowercase(setting.name), "pass")) return false;
    // An old key that is commented out may still work, but most comments are prose.
    const bool is_prose = value.find_first_of(" \t") != npos || contains(value, "://");
    return !setting.is_comment || !is_prose;
  }

  bool may_be_secret(std::string_view value) const {
    if (is_no_value(value) || is_placeholder(value) || holds_mask(value)) return false;
    return !kind_.is_template || looks_real(value);
  }

  static FileSecret whole_value(const FileSetting& setting) {
    FileSecret secret{setting.written, {{setting.name, setting.value}}};
    // Programs disagree on escapes, and on whether a `#` with no blank before it starts a comment.
    if (setting.written != setting.value)
      secret.values.push_back({setting.name, std::string(setting.written)});
    if (contains(setting.value, "#"))
      secret.values.push_back({setting.name, std::string(cut(setting.value, '#').first)});
    if (setting.needs_quotes) secret.stand_in = concat('"', stand_in_value, '"');
    keep_base64(setting, secret);
    return secret;
  }

  void take_part(const Credential& part) {
    if (!may_be_secret(part.value)) return;
    const Span span = span_of(part.written);
    const auto same = secrets_.find(span.begin);
    if (same != secrets_.end() && same->second.written.size() == part.written.size())
      same->second.values.push_back(part);
    take({part.written, {part}});
  }

  /// Returns false if some of it belongs to an earlier secret or to a PEM block.
  bool take(FileSecret secret) {
    const Span span = span_of(secret.written);
    if (secret.written.empty() || taken_.overlaps(span)) return false;
    taken_.add(span);
    secrets_.emplace(span.begin, std::move(secret));
    return true;
  }

  Span span_of(std::string_view part) const {
    const size_t begin = part.data() - text_.data();
    return {begin, begin + part.size()};
  }

  const FileKind& kind_;
  std::string_view text_;
  Spans taken_;
  std::map<size_t, FileSecret> secrets_;
};

bool is_binary(std::string_view text, const FileKind& kind) {
  const auto is_control = [](char c) { return c >= 0 && c < ' ' && !ascii::is_one_of(c, "\t\n\r\f\x1b"); };
  return std::ranges::any_of(text, is_control) || (kind.is_key_file && !utf8::is_valid(text));
}

/// Whether a key file holds nothing secret but for what the parser replaces.
bool has_known_key_format(std::string_view text) {
  const std::vector<PemBlock> blocks = pem_blocks_in(text);
  if (!blocks.empty())
    return std::ranges::all_of(blocks, [](const PemBlock& one) { return one.is_private || one.is_public; });
  return std::ranges::all_of(split(text, "\r\n"), [](std::string_view line) {
    const bool names_type = line.starts_with("ssh-") || line.starts_with("ecdsa-") || line.starts_with("sk-");
    return line.starts_with('#') || (names_type && contains(line, " AAAA"));
  });
}

/// A file such as db_password or secret.txt, whose one word may have any form.
bool is_bare_token(std::string_view text, const FileKind& kind) {
  if (!kind.has_credential_name || text.find_first_of(" \t\n") != npos || contains(text, "://")) return false;
  if (ascii::is_one_of(text[0], "{[<#") || text == "---" || is_no_value(text)) return false;
  return !contains(text.substr(0, text.find_last_not_of('=')), "=") && !text.ends_with(':');
}

FileSecret whole_file(std::string_view content, std::string_view text, bool binary) {
  FileSecret secret{content, {}, concat(stand_in_value, "\n")};
  if (binary || !contains(text, "\n")) {
    secret.values.push_back({"", std::string(text)});
    return secret;
  }
  for (const std::string& line : split(text, "\r\n")) {
    if (!line.starts_with("-----") && !is_commonplace(trim(line))) secret.values.push_back({"", line});
  }
  for (const FileSetting& setting : settings_in(text, Format::lines)) {
    if (is_credential_name(setting.name) || is_opaque(setting.value))
      secret.values.push_back({setting.name, setting.value});
  }
  return secret;
}

}  // namespace

std::vector<FileSecret> secrets_in_file(std::string_view path, std::string_view content, bool is_listed) {
  const std::string_view text = trim(utf8::without_bom(content));
  if (text.empty() || text == stand_in_value) return {};
  const FileKind kind = kind_of_file(path, text);
  if (is_binary(text, kind)) return {whole_file(content, text, true)};
  const bool is_whole = kind.is_key_file ? !has_known_key_format(text) : is_bare_token(text, kind);
  if (is_whole && (!kind.is_template || looks_real(text))) return {whole_file(content, text, false)};
  std::vector<FileSecret> secrets = SecretFinder(kind, text).find();
  if (secrets.empty() && is_listed && !holds_stand_in(text)) return {whole_file(content, text, false)};
  return secrets;
}

}  // namespace zero::mask
