#include "workspace/workspace.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "protocol/refusal.hpp"
#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

constexpr int folder_flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

enum class Missing { is_absent, is_made };

Root open_root(const Path& given, Access access) {
  const Path path = existing_folder(given);
  os::Fd fd(open(path.c_str(), folder_flags));
  if (!fd) throw Error(Exit::usage, SystemError(concat("cannot use the folder ", given)).what());
  return {path, std::move(fd), access};
}

std::deque<Root> open_roots(const Bounds& bounds) {
  std::deque<Root> roots;
  roots.push_back(open_root(bounds.folder, Access::write));
  for (const Path& path : bounds.writable) roots.push_back(open_root(roots[0].path / path, Access::write));
  for (const Path& path : bounds.readable) roots.push_back(open_root(roots[0].path / path, Access::read));
  return roots;
}

std::vector<Path> paths_of(const std::deque<Root>& roots) {
  std::vector<Path> paths;
  paths.reserve(roots.size());
  for (const Root& root : roots) paths.push_back(root.path);
  return paths;
}

std::set<Path> allowed_files(const std::vector<Path>& given, const Path& folder) {
  std::set<Path> files;
  for (const Path& path : given) {
    const Path file = resolve(folder / path).path;
    std::error_code absent;
    if (std::filesystem::is_directory(file, absent)) {
      throw Error(Exit::usage, concat("--allow-secret takes one file, and ", path, " is a folder"));
    }
    files.insert(file);
  }
  return files;
}

std::string_view beneath(const Path& root, const Path& path) {
  return std::string_view(path.native()).substr(root.native().size());
}

/// Opens a folder one name at a time from its root. Empty, with errno set, if that fails.
os::Fd descend(const Root& root, const Path& folder, Missing missing) {
  os::Fd current(openat(root.fd.get(), ".", folder_flags));
  for (const std::string& name : split(beneath(root.path, folder), "/")) {
    if (missing == Missing::is_made && mkdirat(current.get(), name.c_str(), ACCESSPERMS) == 0) {
      os::sync_folder(current.get(), ".");
    } else if (missing == Missing::is_made && errno != EEXIST) {
      return {};
    }
    current = os::Fd(openat(current.get(), name.c_str(), folder_flags));
    if (!current) break;
  }
  return current;
}

Refusal secret_refusal(std::string_view shown) {
  return Refusal(concat(shown, " is a secret; only the user can let it through, with --allow-secret"));
}

Refusal outside_refusal(const Path& path, bool is_folder, Access access) {
  const Path folder = is_folder ? path : path.parent_path();
  if (access == Access::read)
    return Refusal(concat(path, " is outside the workspace"), concat("--read-dir ", folder));
  return Refusal(concat(path, " is outside the folders that may be written"), concat("--add-dir ", folder));
}

void require_regular(const os::Stat& status, std::string_view shown) {
  if (S_ISDIR(status.st_mode)) throw Error(concat(shown, " is a folder"));
  if (!S_ISREG(status.st_mode)) throw Error(concat(shown, " is not a regular file"));
}

}  // namespace

Workspace::Workspace(const Bounds& bounds, const config::Folders& folders)
    : roots_(open_roots(bounds)),
      secrets_(paths_of(roots_), folders, allowed_files(bounds.allowed_secrets, folder()),
               bounds.credentials) {}

void Workspace::allow_reading(const Path& folder) {
  if (std::ranges::find(roots_, folder, &Root::path) == roots_.end())
    roots_.push_back(open_root(folder, Access::read));
}

const Root* Workspace::root_of(const Path& path, Access access) const {
  const Root* innermost = nullptr;
  for (const Root& root : roots_) {
    if (root.access < access || !is_within(path, root.path)) continue;
    if (!innermost || is_within(root.path, innermost->path)) innermost = &root;
  }
  return innermost;
}

Secrecy Workspace::secrecy_by_name(const Path& path, bool is_folder) const {
  // Only the workspace itself may lie in a secret folder: --read-dir ~/.ssh opens nothing.
  return secrecy_of_path(is_within(path, folder()) ? beneath(folder(), path) : path.native(), is_folder);
}

std::string Workspace::shown(const Path& path) const {
  if (path == folder()) return ".";
  if (!is_within(path, folder())) return path;
  const std::string_view relative = beneath(folder(), path);
  return std::string(relative.substr(relative.starts_with('/') ? 1 : 0));
}

Location Workspace::locate(std::string_view path, Access access) {
  if (contains(path, std::string_view("\0", 1))) throw Error("a path cannot hold a NUL character");
  // Taken literally, "~/notes" would make a folder named ~, which is perilous to remove.
  const bool from_home = cut(path, '/').first == "~";
  if (from_home && secrets_.home().empty()) throw Error("~ stands for nothing, since HOME is not set");
  const Resolved resolved =
      resolve(from_home ? Path(concat(secrets_.home(), path.substr(1))) : folder() / path);
  std::error_code absent;
  const bool is_folder = std::filesystem::is_directory(resolved.path, absent);
  Location location{resolved.path, shown(resolved.path), root_of(resolved.path, access), Secrecy::ordinary};

  if (!secrets_.allowed().contains(location.path)) {
    location.secrecy = secrecy_by_name(location.path, is_folder);
    for (const Path& alias : resolved.aliases) {
      location.secrecy = std::max(location.secrecy, secrecy_by_name(alias.lexically_normal(), is_folder));
    }
    if (location.secrecy == Secrecy::secret || secrets_.covers(location.path)) throw secret_refusal(path);
  }
  if (!location.root) throw outside_refusal(location.path, is_folder, access);
  if (access == Access::write) refuse_if_guarded(location, resolved.aliases);
  return location;
}

const Guarded& Workspace::guarded() {
  if (guarded_) return *guarded_;
  std::vector<Path> writable;
  for (const Root& root : roots_) {
    if (root.access == Access::write) writable.push_back(root.path);
  }
  return guarded_.emplace(find_guarded(writable, secrets_.in_roots().checkouts, programs_, secrets_.home()));
}

void Workspace::refuse_if_guarded(const Location& location, const std::vector<Path>& aliases) {
  for (const char* name : {".git", ".zero"}) {
    const auto passes_through = [&](const Path& path) {
      const Strings names = split(utf8::fold(shown(path)), "/");
      return std::ranges::find(names, name) != names.end();
    };
    if (passes_through(location.path) || std::ranges::any_of(aliases, passes_through) ||
        is_within(location.path, resolve(location.root->path / name).path)) {
      throw Refusal(concat(location.shown, " is in ", name, ", which file tools never write"));
    }
  }
  if (guarded().covers(location.path)) {
    throw Refusal(location.shown + " decides which programs git or zero runs, so file tools never write it");
  }
}

Location Workspace::child(const Location& folder, const os::FolderEntry& entry) {
  Location location{folder.path / entry.name, "", folder.root, Secrecy::ordinary};
  location.shown = shown(location.path);
  if (secrets_.allowed().contains(location.path)) return location;
  location.secrecy = secrets_.covers(location.path)
                         ? Secrecy::secret
                         : secrecy_by_name(location.path, entry.type == os::EntryType::folder);
  return location;
}

std::optional<OpenFile> Workspace::open_if_exists(const Location& file) {
  if (file.path == file.root->path) throw Error(file.shown + " is a folder");
  const os::Fd parent = descend(*file.root, file.path.parent_path(), Missing::is_absent);
  if (!parent && errno == ENOENT) return std::nullopt;
  if (!parent) throw SystemError("cannot open " + file.shown);
  // Merely opening a device can act on it, so look first.
  os::Stat status{};
  if (fstatat(parent.get(), file.path.filename().c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
    require_regular(status, file.shown);
  }
  return open_if_exists(parent, file);
}

std::optional<OpenFile> Workspace::open_if_exists(const os::Fd& parent, const Location& file) {
  if (file.secrecy == Secrecy::secret) throw secret_refusal(file.shown);
  os::Fd fd(openat(parent.get(), file.path.filename().c_str(),
                   O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!fd && errno == ENOENT) return std::nullopt;
  if (!fd) throw SystemError("cannot open " + file.shown);
  const os::Stat status = os::status_of(fd);
  require_regular(status, file.shown);
  const bool holds_key = file.secrecy == Secrecy::unless_certificates && !holds_only_certificates(fd.get());
  if (holds_key || (!secrets_.allowed().contains(file.path) && secrets_.is_hard_link_to_one(status))) {
    throw secret_refusal(file.shown);
  }
  return OpenFile{std::move(fd), status};
}

OpenFile Workspace::open(const Location& file) {
  std::optional<OpenFile> opened = open_if_exists(file);
  if (!opened) throw SystemError("cannot open " + file.shown, ENOENT);
  return std::move(*opened);
}

os::Fd Workspace::open_folder(const Location& folder) const {
  os::Fd fd = descend(*folder.root, folder.path, Missing::is_absent);
  if (!fd) throw SystemError("cannot open the folder " + folder.shown);
  return fd;
}

os::Fd Workspace::make_parent(const Location& file) const {
  os::Fd fd = descend(*file.root, file.path.parent_path(), Missing::is_made);
  if (!fd) throw SystemError("cannot make the folder of " + file.shown);
  return fd;
}

os::Stat Workspace::status(const Location& file) const {
  const os::Fd parent = descend(*file.root, file.path.parent_path(), Missing::is_absent);
  os::Stat status{};
  if (!parent || fstatat(parent.get(), file.path.filename().c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
    throw SystemError("cannot examine " + file.shown);
  }
  return status;
}

void Workspace::remove(const Location& file) const {
  const os::Fd parent = descend(*file.root, file.path.parent_path(), Missing::is_absent);
  if (!parent || unlinkat(parent.get(), file.path.filename().c_str(), 0) != 0)
    throw SystemError("cannot remove " + file.shown);
  os::sync_folder(parent.get(), ".");
}

}  // namespace zero::workspace
