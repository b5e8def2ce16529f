#include "workspace/secret_names.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

using namespace std::string_view_literals;
using SecretName = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr std::array candidate_names{
    ".envrc"sv, ".netrc"sv, ".pgpass"sv, ".pg_service.conf"sv, ".my.cnf"sv, ".mylogin.cnf"sv, ".git-credentials"sv,
    ".npmrc"sv, ".yarnrc.yml"sv, ".pypirc"sv, "pip.conf"sv, "gradle.properties"sv, ".htpasswd"sv, ".vault-token"sv,
    ".s3cfg"sv, ".boto"sv, ".terraformrc"sv, ".dockercfg"sv, ".msmtprc"sv, "rclone.conf"sv, "kubeconfig"sv,
    "credentials"sv, "credentials.json"sv, ".credentials.json"sv, "credentials.toml"sv, "credentials.tfrc.json"sv,
    "service-account.json"sv, "service_account.json"sv, "auth.json"sv, "hosts.yml"sv, "hosts.json"sv, "token.json"sv,
    "access-token"sv, "secrets.json"sv, "secrets.toml"sv, "secrets.yaml"sv, "secrets.yml"sv,
    "id_rsa"sv, "id_dsa"sv, "id_ecdsa"sv, "id_ecdsa_sk"sv, "id_ed25519"sv, "id_ed25519_sk"sv};
constexpr std::array candidate_suffixes{
    ".env"sv, ".pem"sv, ".key"sv, ".p12"sv, ".pfx"sv, ".ppk"sv, ".jks"sv, ".keystore"sv, ".tfvars"sv};
/// Names that are too common to count outside the directory that goes with them.
constexpr std::array candidates_by_parent{
    SecretName{".docker", "config.json"}, SecretName{".m2", "settings.xml"}, SecretName{".m2", "settings-security.xml"},
    SecretName{".bundle", "config"}, SecretName{"huggingface", "token"}, SecretName{"huggingface", "stored_tokens"}};

constexpr std::array credential_directories{".ssh"sv, ".aws"sv, ".gnupg"sv, ".kube"sv, ".azure"sv};
constexpr std::array credential_directories_by_parent{SecretName{".config", "gcloud"}, SecretName{".config", "gh"}};

constexpr std::array package_manifests{
    "go.mod"sv, "Cargo.toml"sv, "package.json"sv, "pom.xml"sv, "build.gradle"sv, "build.gradle.kts"sv, "Gemfile"sv,
    "composer.json"sv, "pyproject.toml"sv, "requirements.txt"sv, ".pre-commit-config.yaml"sv};
constexpr std::array dependency_directories{
    "node_modules"sv, "bower_components"sv, "site-packages"sv, "dist-packages"sv, ".venv"sv, ".tox"sv,
    "_deps"sv, "Pods"sv, "_cacache"sv, ".rustup"sv, ".pyenv"sv, ".rbenv"sv, ".nvm"sv, ".sdkman"sv, ".pub-cache"sv};
constexpr std::array dependency_directories_by_parent{
    SecretName{"pkg", "mod"}, SecretName{".cargo", "registry"}, SecretName{".cargo", "git"}, SecretName{".m2", "repository"},
    SecretName{".gradle", "caches"}, SecretName{".gradle", "wrapper"}, SecretName{"pnpm", "store"},
    SecretName{".nuget", "packages"}};

constexpr std::array package_directories{
    "/usr/lib", "/usr/lib64", "/usr/share", "/usr/local/lib", "/usr/local/go", "/nix/store", "/snap"};

constexpr std::array host_secret_patterns{
    "/etc/shadow*", "/etc/gshadow*", "/etc/security/opasswd", "/var/backups/*shadow*", "/etc/krb5.keytab",
    "/etc/ssh/ssh_host_*_key", "/etc/dropbear/*_key", "/root/.ssh", "/home/*/.ssh",
    "/etc/ssl/private", "/etc/pki/tls/private", "/etc/letsencrypt/archive", "/etc/letsencrypt/keys",
    "/etc/credstore*", "/run/credentials", "/run/secrets", "/etc/mysql/debian.cnf",
    "/etc/wireguard", "/etc/ipsec.secrets", "/etc/NetworkManager/system-connections",
    "/etc/kubernetes/*.conf", "/etc/kubernetes/pki", "/tmp/krb5cc_*"};
// clang-format on

bool is_listed(const auto& list, const auto& entry) {
  return std::ranges::find(list, entry) != list.end();
}

/// Folds the parent only for a name that is in the list, since this runs for every entry of a search.
bool is_listed_with_parent(const auto& list, std::string_view parent, std::string_view folded_name) {
  return std::ranges::any_of(list, [&](const SecretName& pair) {
    return pair.second == folded_name && pair.first == utf8::fold(parent);
  });
}

std::string_view parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == npos ? 0 : slash);
}

/// The last two names of a path.
SecretName last_names_of(std::string_view path) {
  const std::string_view parent = parent_of(path);
  return {parent.substr(parent.rfind('/') + 1), path.substr(path.rfind('/') + 1)};
}

}  // namespace

bool is_candidate_name(std::string_view parent, std::string_view name) {
  const std::string folded = utf8::fold(name);
  return is_listed(candidate_names, folded) || folded.starts_with(".env.") ||
         std::ranges::any_of(candidate_suffixes,
                             [&](std::string_view end) { return folded.ends_with(end); }) ||
         is_listed_with_parent(candidates_by_parent, parent, folded);
}

bool is_credential_directory(std::string_view parent, std::string_view name) {
  const std::string folded = utf8::fold(name);
  return is_listed(credential_directories, folded) ||
         is_listed_with_parent(credential_directories_by_parent, parent, folded);
}

bool is_candidate_path(std::string_view file) {
  const auto [parent, name] = last_names_of(file);
  return is_candidate_name(parent, name) || is_in_credential_directory(parent_of(file));
}

bool is_in_credential_directory(std::string_view directory) {
  for (; !directory.empty(); directory = parent_of(directory)) {
    if (std::apply(is_credential_directory, last_names_of(directory))) return true;
  }
  return false;
}

bool is_package_manifest(std::string_view name) {
  return is_listed(package_manifests, name);
}

bool is_dependency_directory(const Path& root, std::string_view directory) {
  const SecretName names = last_names_of(directory);
  if (names.second != "vendor")
    return is_listed(dependency_directories, names.second) ||
           is_listed(dependency_directories_by_parent, names);
  // This name counts only beside a package manifest, since people use it for their own directories too.
  return std::ranges::any_of(package_manifests, [&](std::string_view manifest) {
    return access(concat(root, "/", parent_of(directory), "/", manifest).c_str(), F_OK) == 0;
  });
}

bool is_in_dependency_directory(const Path& root, std::string_view directory) {
  for (; !directory.empty(); directory = parent_of(directory)) {
    if (is_dependency_directory(root, directory)) return true;
  }
  return false;
}

bool is_installed_by_package(const Path& path) {
  return std::ranges::any_of(package_directories,
                             [&](const char* directory) { return is_within(path, directory); });
}

const std::string& secret_names_digest() {
  static const std::string digest = [] {
    std::string names;
    const auto add =
        Overloaded{[&](std::string_view name) { names += concat(name, "/"); },
                   [&](const SecretName& pair) { names += concat(pair.first, " ", pair.second, "/"); }};
    const auto add_lists = [&](const auto&... lists) { (std::ranges::for_each(lists, add), ...); };
    add_lists(candidate_names, candidate_suffixes, candidates_by_parent, credential_directories,
              credential_directories_by_parent, package_manifests);
    return sha256_hex(names);
  }();
  return digest;
}

std::vector<Path> host_secrets() {
  std::vector<Path> paths;
  for (const char* pattern : host_secret_patterns)
    std::ranges::move(expand_wildcards(pattern), std::back_inserter(paths));
  return paths;
}

}  // namespace zero::workspace
