#include "os/file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/wait.hpp"

namespace zero::os {
namespace {

EntryType type_of(const Fd& directory, const dirent& entry) {
  Stat status{};
  status.st_mode = DTTOIF(entry.d_type);
  if (entry.d_type == DT_UNKNOWN) fstatat(directory.get(), entry.d_name, &status, AT_SYMLINK_NOFOLLOW);
  if (S_ISREG(status.st_mode)) return EntryType::file;
  if (S_ISDIR(status.st_mode)) return EntryType::directory;
  return S_ISLNK(status.st_mode) ? EntryType::link : EntryType::other;
}

Fd open_directory_if_there(const Path& directory) {
  Fd fd(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!fd && errno != ENOENT) throw SystemError(concat("cannot list ", directory));
  return fd;
}

void visit_entries(const Fd& directory, size_t limit, const EntryVisitor& take) {
  const int listing = openat(directory.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (listing < 0) throw SystemError("cannot list the directory");
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(listing), closedir);
  if (!stream) throw std::bad_alloc();
  while (limit > 0) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (!entry && errno != 0 && errno != ENOENT) throw SystemError("cannot list the directory");
    if (!entry) break;
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    take(name, type_of(directory, *entry));
    --limit;
  }
}

Fd open_without_blocking(const Path& path) {
  return Fd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

}  // namespace

Fd open_resolving(int base, const Path& path, int flags, uint64_t resolve) {
  const open_how how{.flags = static_cast<uint64_t>(flags | O_CLOEXEC), .resolve = resolve};
  return Fd(static_cast<int>(syscall(SYS_openat2, base, path.c_str(), &how, sizeof how)));
}

Fd open_without_links(const Path& path, int base) {
  return open_resolving(base, path, O_PATH, RESOLVE_NO_SYMLINKS);
}

Stat status_of(const Fd& file) {
  Stat status{};
  if (fstat(file.get(), &status) != 0) throw SystemError("cannot examine an open file");
  return status;
}

bool is_executable(const Path& path) {
  std::error_code absent;
  return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, absent);
}

std::string read_all(int fd, size_t limit, std::string_view name) {
  std::string content;
  std::array<char, 16 * KiB> buffer;
  for (std::string_view piece; !(piece = read_some(fd, buffer, name)).empty();) {
    content += piece;
    if (content.size() > limit) throw Error(concat(name, " is larger than the limit of ", limit, " bytes"));
  }
  return content;
}

std::string read_at(const Fd& file, size_t offset, size_t size, std::string_view name) {
  std::string bytes(size, '\0');
  size_t filled = 0;
  while (filled < size) {
    const ssize_t got = pread(file.get(), &bytes[filled], size - filled, static_cast<off_t>(offset + filled));
    if (got < 0) throw SystemError(concat("cannot read ", name));
    if (got == 0) break;
    filled += got;
  }
  bytes.resize(filled);
  return bytes;
}

std::optional<std::string> read_small_file(const Path& path, size_t limit) {
  const Fd file = open_without_blocking(path);
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) throw SystemError(concat("cannot read ", path));
  if (!S_ISREG(status_of(file).st_mode)) throw Error(concat(path, " is not a regular file"));
  return read_all(file.get(), limit, path.native());
}

std::string read_or_empty(const Path& path, size_t limit) {
  // Callers often meet a directory, such as .git, and the first exception of a static program takes
  // milliseconds.
  if (std::error_code absent; std::filesystem::is_directory(path, absent)) return "";
  try {
    return read_small_file(path, limit).value_or("");
  } catch (const Error&) {
    return "";
  }
}

std::string read_named_input(const Path& path, size_t limit) {
  const Fd file = open_without_blocking(path);
  if (!file) throw SystemError(concat("cannot read ", path));
  wait_readable(file.get(), Deadline::never());  // a FIFO reads as empty until its writer arrives
  return read_all(file.get(), limit, path.native());
}

void make_private_directory(const Path& path) {
  int result = mkdir(path.c_str(), S_IRWXU);
  if (result != 0 && errno == ENOENT && path.has_relative_path()) {
    make_private_directory(path.parent_path());
    result = mkdir(path.c_str(), S_IRWXU);
  }
  const int error = errno;
  if (std::error_code absent; result != 0 && !std::filesystem::is_directory(path, absent)) {
    throw SystemError(concat("cannot create ", path), error);
  }
  if (result == 0) sync_directory(AT_FDCWD, path.parent_path());
}

Fd open_private_file(const Path& path, int flags) {
  const auto open_it = [&] { return Fd(open(path.c_str(), flags | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)); };
  Fd file = open_it();
  if (!file && errno == ENOENT) {
    make_private_directory(path.parent_path());
    file = open_it();
  }
  if (!file) throw SystemError(concat("cannot create ", path));
  return file;
}

void sync_directory(int base, const Path& path) {
  const Fd directory(openat(base, path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // A directory that may be written but not read can't be synced, and some file systems sync no directory.
  if (directory && fsync(directory.get()) != 0 && errno != EINVAL)
    throw SystemError(concat("cannot sync ", path));
}

void visit_directory(const Path& directory, const EntryVisitor& take) {
  if (const Fd fd = open_directory_if_there(directory)) visit_entries(fd, SIZE_MAX, take);
}

void visit_directory(const Fd& directory, const EntryVisitor& take) {
  visit_entries(directory, SIZE_MAX, take);
}

std::vector<DirectoryEntry> list_directory(const Fd& directory, size_t limit) {
  std::vector<DirectoryEntry> entries;
  visit_entries(directory, limit, [&](std::string_view name, EntryType type) {
    entries.push_back({std::string(name), type});
  });
  std::ranges::sort(entries, {}, &DirectoryEntry::name);
  return entries;
}

std::vector<DirectoryEntry> list_directory(const Path& directory, size_t limit) {
  const Fd fd = open_directory_if_there(directory);
  return fd ? list_directory(fd, limit) : std::vector<DirectoryEntry>();
}

int64_t disk_usage(int base, const std::string& name, int levels) {
  Stat status{};
  if (fstatat(base, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return 0;
  int64_t bytes = status.st_blocks * 512;
  if (!S_ISDIR(status.st_mode) || levels == 0) return bytes;
  // Else a command could keep its files from being counted.
  constexpr mode_t to_list = S_IRUSR | S_IXUSR;
  const auto set_mode = [&](mode_t mode) {
    return fchmodat(base, name.c_str(), mode & ALLPERMS, AT_SYMLINK_NOFOLLOW) == 0;
  };
  const bool was_closed = (status.st_mode & to_list) != to_list && set_mode(status.st_mode | to_list);
  if (const Fd directory{openat(base, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)}) {
    for (const DirectoryEntry& entry : list_directory(directory, SIZE_MAX))
      bytes += disk_usage(directory.get(), entry.name, levels - 1);
  }
  if (was_closed) set_mode(status.st_mode);
  return bytes;
}

}  // namespace zero::os
