#include "workspace/secret_names.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::workspace {
namespace {

using namespace std::string_view_literals;

constexpr std::array folders{".ssh"sv, ".aws"sv, ".gnupg"sv, ".docker"sv, ".kube"sv, ".azure"sv};
constexpr std::array folders_in_config{"gcloud"sv, "gh"sv};
constexpr std::array templates{".env.example"sv, ".env.sample"sv, ".env.template"sv};
constexpr std::array suffixes{".env"sv, ".key"sv, ".p12"sv, ".pfx"sv};
constexpr std::array files{".envrc"sv, "id_rsa"sv, "id_dsa"sv, "id_ecdsa"sv, "id_ed25519"sv, ".netrc"sv,
                           ".pgpass"sv, ".git-credentials"sv, ".npmrc"sv, ".pypirc"sv, ".htpasswd"sv,
                           // These are often harmless, but with nobody watching there is nobody to ask.
                           "credentials"sv, "credentials.json"sv, "service-account.json"sv,
                           "service_account.json"sv, "known_hosts"sv, "authorized_keys"sv, "hosts.yml"sv,
                           "hosts.json"sv, "token.json"sv, "access-token"sv};

bool listed(const auto& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

bool is_secret_folder(std::string_view parent, std::string_view name) {
  const std::string folded = utf8::fold(name);
  return listed(folders, folded) || (listed(folders_in_config, folded) && utf8::fold(parent) == ".config");
}

bool is_template_name(std::string_view name) {
  return listed(templates, utf8::fold(name));
}

Secrecy secrecy_of_file_name(std::string_view name) {
  const std::string folded = utf8::fold(name);
  const bool secret =
      listed(files, folded) || (folded.starts_with(".env.") && !listed(templates, folded)) ||
      std::ranges::any_of(suffixes, [&](std::string_view suffix) { return folded.ends_with(suffix); });
  if (secret) return Secrecy::secret;
  return folded.ends_with(".pem") ? Secrecy::unless_certificates : Secrecy::ordinary;
}

Secrecy secrecy_of_path(std::string_view relative, bool is_folder) {
  const Strings names = split(relative, "/");
  for (size_t i = 0; i < names.size(); ++i) {
    // File rules spare folders: .env/ is often a Python environment, and credentials/ a source package.
    if (i + 1 == names.size() && !is_folder) return secrecy_of_file_name(names[i]);
    if (is_secret_folder(i > 0 ? names[i - 1] : "", names[i])) return Secrecy::secret;
  }
  return Secrecy::ordinary;
}

bool holds_only_certificates(int fd) {
  constexpr size_t largest_bundle = 2 * MiB;
  std::string content;
  std::array<char, 16 * KiB> buffer;
  for (ssize_t size = 0; (size = pread(fd, buffer.data(), buffer.size(), std::ssize(content))) != 0;) {
    if (size < 0 || content.size() > largest_bundle) return false;
    content.append(buffer.data(), size);
  }
  constexpr std::string_view opening = "-----BEGIN ";
  bool any = false;
  for (size_t at = content.find(opening); at != std::string::npos; at = content.find(opening, at + 1)) {
    const std::string_view label = std::string_view(content).substr(at + opening.size());
    any = label.starts_with("CERTIFICATE-----") || label.starts_with("TRUSTED CERTIFICATE-----");
    if (!any) return false;
  }
  return any;
}

}  // namespace zero::workspace
