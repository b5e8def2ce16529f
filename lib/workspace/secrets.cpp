#include "workspace/secrets.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

constexpr std::array host_secret_patterns{
    "/etc/shadow*",
    "/etc/gshadow*",
    "/etc/security/opasswd",
    "/etc/ssh/ssh_host_*_key",
    "/etc/ssl/private",
    "/etc/krb5.keytab",
    "/etc/credstore*",
    "/etc/letsencrypt/archive",
    "/etc/wireguard",
    "/run/credentials",
    "/run/secrets",
    "/var/backups/*shadow*",
    "/root/.ssh",
    "/home/*/.ssh",
    "/etc/dropbear/*_key",
    "/etc/letsencrypt/keys",
    "/etc/pki/tls/private",
    "/etc/ipsec.secrets",
    "/etc/mysql/debian.cnf",
    "/etc/kubernetes/*.conf",
    "/etc/kubernetes/pki",
    "/etc/NetworkManager/system-connections",
};

std::vector<Path> host_secrets() {
  std::vector<Path> paths;
  for (const char* pattern : host_secret_patterns) {
    glob_t found{};
    if (glob(pattern, 0, nullptr, &found) == 0)
      paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  return paths;
}

/// A process's environment or memory, ours included.
bool is_process_secret(const Path& path) {
  if (!is_within(path, "/proc")) return false;
  const Path name = path.filename();
  return name == "environ" || name == "mem" || name == "kcore";
}

Path canonical_or_empty(const Path& path) {
  return path.empty() ? path : resolve(path).path;
}

}  // namespace

Secrets::Secrets(std::vector<Path> roots, const config::Folders& folders, std::set<Path> allowed,
                 std::vector<Path> credentials)
    : roots_(std::move(roots)),
      home_(canonical_or_empty(folders.home)),
      data_(canonical_or_empty(folders.data)),
      allowed_(std::move(allowed)),
      credentials_(std::move(credentials)) {
  for (const Path& own : {canonical_or_empty(folders.config), data_}) {
    if (!own.empty()) own_folders_.push_back(own);
  }
}

const Stock& Secrets::take(std::optional<Stock>& stock, const StockRequest& request) const {
  stock = take_stock(request);
  if (on_stock) on_stock(*stock, &stock == &in_roots_);
  return *stock;
}

const Stock& Secrets::in_roots() {
  if (in_roots_) return *in_roots_;
  StockRequest request{.roots = roots_, .secrets = own_folders_, .skipped = allowed_};
  request.secrets.insert(request.secrets.end(), credentials_.begin(), credentials_.end());
  // A folder that holds a root is not taken as a whole, and opening a plugin must not unmask what lies beside
  // it.
  for (const Path& own : own_folders_) {
    const auto lies_in_it = [&](const Path& root) { return root != own && is_within(root, own); };
    if (own == data_ || std::ranges::none_of(roots_, lies_in_it)) continue;
    for (const os::FolderEntry& entry : os::list_folder(own)) request.secrets.push_back(own / entry.name);
  }
  request.skipped.insert({data_, "/proc", "/sys", "/dev"});  // hidden or not ours, and large
  return take(in_roots_, request);
}

const Stock& Secrets::elsewhere() {
  if (elsewhere_) return *elsewhere_;
  StockRequest request{
      .secrets = host_secrets(), .skipped = allowed_, .max_entries = 100'000, .max_time = 1s};
  request.secrets.insert(request.secrets.end(), credentials_.begin(), credentials_.end());
  const auto holds_home = [&](const Path& root) { return is_within(home_, root); };
  if (home_.has_relative_path() && std::ranges::none_of(roots_, holds_home)) request.roots.push_back(home_);
  const Path homes = resolve("/home").path;  // root can read everybody's
  const auto holds_homes = [&](const Path& root) { return is_within(homes, root); };
  if (geteuid() == 0 && std::ranges::none_of(roots_, holds_homes)) request.roots.push_back(homes);
  request.skipped.insert(home_);  // walked in its own right, or as part of a root
  request.skipped.insert(roots_.begin(), roots_.end());
  request.skipped.insert(own_folders_.begin(), own_folders_.end());
  return take(elsewhere_, request);
}

bool Secrets::covers(const Path& path) {
  const auto is_ours = [&](const Path& own) {
    const auto opened_by_user = [&](const Path& root) {
      return root != own && is_within(root, own) && is_within(path, root);
    };
    return is_within(path, own) && std::ranges::none_of(roots_, opened_by_user);
  };
  if (std::ranges::any_of(own_folders_, is_ours) || is_process_secret(path) || in_roots().covers(path))
    return true;
  const bool on_host = std::ranges::any_of(std::array{"/etc", "/run", "/var/backups"},
                                           [&](const char* folder) { return is_within(path, folder); });
  return on_host && elsewhere().covers(path);
}

bool Secrets::is_hard_link_to_one(const os::Stat& status) {
  return in_roots().holds(status) || (status.st_nlink > 1 && elsewhere().holds(status));
}

}  // namespace zero::workspace
