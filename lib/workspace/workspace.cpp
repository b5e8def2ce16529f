#include "workspace/workspace.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "os/proc_entries.hpp"
#include "os/temp_places.hpp"
#include "protocol/refusal.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/resolve.hpp"
#include "workspace/secret_names.hpp"
#include "workspace/secret_search.hpp"

namespace zero::workspace {
namespace {

constexpr int directory_flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

enum class Missing { is_absent, is_made };

Root open_root(const Path& given, Access access) {
  const Path path = existing_directory(given);
  os::Fd fd(open(path.c_str(), directory_flags));
  if (!fd) throw Error(Exit::usage, SystemError(concat("cannot use the directory ", given)).what());
  return {path, std::move(fd), access};
}

std::deque<Root> open_roots(const Bounds& bounds) {
  std::deque<Root> roots;
  roots.push_back(open_root(bounds.directory, Access::write));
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

std::string_view beneath(const Path& root, const Path& path) {
  return std::string_view(path.native()).substr(root.native().size());
}

/// Opens a directory one name at a time from its root. Empty, with errno set, if that fails.
os::Fd descend(const Root& root, const Path& directory, Missing missing) {
  os::Fd current(openat(root.fd.get(), ".", directory_flags));
  for (const std::string& name : split(beneath(root.path, directory), "/")) {
    if (missing == Missing::is_made && mkdirat(current.get(), name.c_str(), ACCESSPERMS) == 0) {
      os::sync_directory(current.get(), ".");
    } else if (missing == Missing::is_made && errno != EEXIST) {
      return {};
    }
    current = os::Fd(openat(current.get(), name.c_str(), directory_flags));
    if (!current) break;
  }
  return current;
}

Refusal secret_refusal(std::string_view shown, std::string_view complaint = "is a secret") {
  return {Refusal::Cause::secret, concat(shown, " ", complaint), concat("--allow-secret ", shown)};
}

/// A process's environment or memory, ours included, and the kernel's. Its arguments too, since a search
/// would tell whether a secret among them matches.
bool is_process_secret(const Path& path) {
  return is_within(path, "/proc") && path != "/proc/cmdline" &&
         is_one_of(path.filename().native(), "cmdline environ mem kcore kmsg");
}

/// Whether a path of the host's is out of the shell's reach, or means something else to it.
bool is_out_of_view(const Path& path, bool sees_host) {
  const Strings names = split(path.native(), "/");
  if (names.size() > 1 && names[0] == "dev") return true;
  if (names.size() > 1 && names[0] == "proc" && parse_count(names[1]))
    return !sees_host || names.size() == 2 || !is_one_of(names[2], os::public_proc_entries);
  const auto holds_it = [&](const char* directory) { return is_within(path, directory); };
  return !sees_host &&
         (path == "/proc" || holds_it("/tmp") || std::ranges::any_of(journal_directories, holds_it));
}

/// A run's own temp directory, and whatever the user names in another's, are roots themselves.
bool belongs_to_other_run(const Location& location, const Path& workspace) {
  const Path directory = os::run_directory_in(location.path);
  return !directory.empty() && !is_within(workspace, directory) &&
         !(location.root && is_within(location.root->path, directory));
}

Refusal outside_refusal(const Path& path, bool is_directory, Access access) {
  const Path directory = is_directory ? path : path.parent_path();
  if (access == Access::read)
    return Refusal(concat(path, " is outside the workspace"), concat("--read-dir ", directory));
  return Refusal(concat(path, " is outside the directories that may be written"),
                 concat("--add-dir ", directory));
}

void require_regular(const os::Stat& status, std::string_view shown) {
  if (S_ISDIR(status.st_mode)) throw Error(concat(shown, " is a directory"));
  if (!S_ISREG(status.st_mode)) throw Error(concat(shown, " is not a regular file"));
}

}  // namespace

OpenFile file_in_memory(std::string_view content, os::Stat status) {
  os::Fd file(memfd_create("text", MFD_CLOEXEC));
  if (!file) throw SystemError("cannot make a file in memory");
  os::write_all(file.get(), content, "a file in memory");
  lseek(file.get(), 0, SEEK_SET);
  status.st_size = std::ssize(content);
  return {std::move(file), status, true};
}

std::optional<OpenFile> open_unjudged(const os::Fd& parent, const Location& file) {
  if (file.is_closed) throw secret_refusal(file.shown);
  os::Fd fd(openat(parent.get(), file.path.filename().c_str(),
                   O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!fd && errno == ENOENT) return std::nullopt;
  if (!fd) throw SystemError("cannot open " + file.shown);
  const os::Stat status = os::status_of(fd);
  require_regular(status, file.shown);
  return OpenFile{std::move(fd), status};
}

Workspace::Workspace(const Bounds& bounds, const config::Directories& directories, mask::Masker* masker)
    : roots_(open_roots(bounds)),
      user_directories_(directories),
      secrets_(bounds, paths_of(roots_), 1 + bounds.writable.size(), directories, masker),
      protected_(bounds.protected_paths, directory(), secrets_.home()) {
  for (const Root& root : roots_) {
    if (root.access == Access::write && protected_.contains(root.path))
      throw Error(Exit::usage, concat("--protect covers all of ", root.path,
                                      ", which would leave nothing to write there"));
  }
}

void Workspace::open_temporary(const Path& directory, Access access) {
  const auto is_it = [&](const Root& root) { return root.path == directory && root.access >= access; };
  if (std::ranges::none_of(implied_roots_, is_it))
    implied_roots_.emplace_back(open_root(directory, access)).is_temporary = true;
}

void Workspace::open_input(const Path& directory) {
  open_temporary(directory, Access::read);
  input_directories_.insert(directory);
}

void Workspace::share_view(std::function<std::optional<PrivateView>(const Path&, Access)> redirect,
                           bool sees_host) {
  sees_host_ = sees_host;
  redirect_ = std::move(redirect);
  implied_roots_.push_back(open_root("/", Access::read));
}

const Root* Workspace::root_of(const Path& path, Access access) const {
  const Root* innermost = nullptr;
  for (const std::deque<Root>* roots : {&roots_, &implied_roots_}) {
    for (const Root& root : *roots) {
      if (root.access < access || !is_within(path, root.path)) continue;
      if (roots == &implied_roots_ && !root.is_temporary && is_out_of_view(path, sees_host_)) continue;
      if (!innermost || (root.path != innermost->path && is_within(root.path, innermost->path)))
        innermost = &root;
    }
  }
  return innermost;
}

bool Workspace::is_candidate(const Path& path) const {
  return is_candidate_path(is_within(path, directory()) ? beneath(directory(), path) : path.native());
}

/// The workspace may lie in a closed directory, and so may a plugin or a cache in one of zero's own.
bool Workspace::is_closed(const Location& location) {
  if (is_process_secret(location.path)) return true;
  const Path* closed = secrets_.hidden().closed_around(location.path);
  const Root* root = location.root;
  if (!closed || !root || root->path == *closed || !is_within(root->path, *closed)) return closed != nullptr;
  return root != &roots_.front() && std::ranges::count(secrets_.own_directories(), *closed) == 0;
}

std::string Workspace::shown(const Path& path) const {
  if (path == directory()) return ".";
  if (!is_within(path, directory())) return path;
  const std::string_view relative = beneath(directory(), path);
  return std::string(relative.substr(relative.starts_with('/') ? 1 : 0));
}

Location Workspace::locate(std::string_view path, Access access) {
  if (contains(path, std::string_view("\0", 1))) throw Error("a path cannot hold a NUL character");
  // Taken literally, "~/notes" would make a directory named ~, which is perilous to remove.
  const bool from_home = cut(path, '/').first == "~";
  if (from_home && secrets_.home().empty()) throw Error("~ stands for nothing, since HOME is not set");
  const Resolved resolved =
      resolve(from_home ? Path(concat(secrets_.home(), path.substr(1))) : directory() / path);
  std::error_code absent;
  const bool is_directory = std::filesystem::is_directory(resolved.path, absent);
  Location location{resolved.path, shown(resolved.path), root_of(resolved.path, access)};
  for (const Path& alias : resolved.aliases) {
    if (is_candidate(alias.lexically_normal())) location.candidate_name = alias.lexically_normal();
  }
  if (is_candidate(location.path)) location.candidate_name = location.path;

  const auto holds_it = [&](const Root& root) { return is_within(location.path, root.path); };
  if (redirect_ && std::ranges::none_of(roots_, holds_it)) follow_view(location, access);
  if (belongs_to_other_run(location, directory()))
    throw Refusal(concat(location.path, " belongs to another run"));
  if (is_process_secret(location.path) && location.path.filename() == "cmdline")
    throw Error(concat(path, " is a secret to the file tools; ps shows a process's arguments, masked"));
  // A log may quote the secrets that lie beside it.
  if (location.root && !location.root->is_temporary && !is_directory) secrets_.include(location.path, false);
  if (is_closed(location)) throw secret_refusal(path);
  if (!location.root) throw outside_refusal(location.path, is_directory, access);
  if (access == Access::write && !location.root->is_temporary) refuse_write(location, resolved.aliases);
  return location;
}

void Workspace::follow_view(Location& location, Access access) {
  if (const std::optional<PrivateView> redirection = redirect_(location.path, access)) {
    open_temporary(redirection->root, redirection->access);
    location.path = resolve(redirection->path).path;
    location.root = root_of(location.path, access);
  }
  // What the agent keeps in its own temp directory is no secret of the user's.
  if (location.root && location.root->is_temporary) location.candidate_name.clear();
}

Guarded Workspace::guarded(const std::set<Path>& left_out) {
  std::vector<Path> writable;
  for (const Root& root : roots_) {
    if (root.access == Access::write) writable.push_back(root.path);
  }
  const SecretPaths& found = secrets_.found();
  std::vector<Path> nested;
  for (const Path& checkout : found.checkouts) {
    if (left_out.empty() || !left_out.contains(git_directory_of(checkout))) nested.push_back(checkout);
  }
  for (const Path& directory : found.git_directories) {
    if (!left_out.contains(directory) && is_git_directory(directory)) nested.push_back(directory);
  }
  Guarded guarded = find_guarded(writable, nested, programs_, secrets_.home());
  for (const Path& path : protected_.outermost()) {
    guarded.paths.insert(path);
    guarded.server_lists.erase(path);
  }
  return guarded;
}

void Workspace::refuse_write(const Location& location, const std::vector<Path>& aliases) {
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
  if (protected_.contains(location.path))
    throw Refusal(Refusal::Cause::user_rule, location.shown + " is read-only, by the user's --protect");
  if (guarded().covers(location.path)) {
    throw Refusal(location.shown + " decides which programs git or zero runs, so file tools never write it");
  }
  if (secrets_.is_allowed(location.path)) return;
  // A setting in the user's ~/.aws or ~/.kube can name a program, though it is no secret.
  const Path& home = secrets_.home();
  if (!is_within(location.path, directory()) || (!home.empty() && is_within(home, directory()))) {
    if (is_in_credential_directory(location.path.parent_path().native()))
      throw secret_refusal(location.shown);
  }
  std::error_code absent;
  if (std::filesystem::is_regular_file(location.path, absent) && open(location).is_stand_in) {
    throw secret_refusal(location.shown, "holds secrets, so it reads as a stand-in and can't be changed");
  }
}

Location Workspace::child(const Location& directory, const os::DirectoryEntry& entry) {
  Location location{directory.path / entry.name, "", directory.root};
  location.shown =
      directory.root->is_temporary ? concat(directory.shown, "/", entry.name) : shown(location.path);
  if (entry.type != os::EntryType::directory && !directory.root->is_temporary && is_candidate(location.path))
    location.candidate_name = location.path;
  location.is_closed = is_closed(location) || belongs_to_other_run(location, this->directory()) ||
                       (is_out_of_view(location.path, sees_host_) && !root_of(location.path, Access::read));
  return location;
}

std::optional<OpenFile> Workspace::open_if_exists(const Location& file) {
  if (file.path == file.root->path) throw Error(file.shown + " is a directory");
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
  std::optional<OpenFile> opened = open_unjudged(parent, file);
  if (!opened) return std::nullopt;
  if (const std::optional<std::string> stand_in =
          secrets_.stand_in_of(file.path, opened->status, file.candidate_name))
    return file_in_memory(*stand_in, opened->status);
  return opened;
}

OpenFile Workspace::open(const Location& file) {
  std::optional<OpenFile> opened = open_if_exists(file);
  if (!opened) throw SystemError("cannot open " + file.shown, ENOENT);
  return std::move(*opened);
}

os::Fd Workspace::open_directory(const Location& directory) const {
  os::Fd fd = descend(*directory.root, directory.path, Missing::is_absent);
  if (!fd) throw SystemError("cannot open the directory " + directory.shown);
  return fd;
}

os::Fd Workspace::make_parent(const Location& file) const {
  os::Fd fd = descend(*file.root, file.path.parent_path(), Missing::is_made);
  if (!fd) throw SystemError("cannot make the directory of " + file.shown);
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
  os::sync_directory(parent.get(), ".");
}

}  // namespace zero::workspace
