#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"
#include "os/fd.hpp"

namespace zero::os {

using Stat = struct stat;

/// The same for all the hard links to one file.
struct FileId {
  explicit FileId(const Stat& status) : device(status.st_dev), inode(status.st_ino) {}
  auto operator<=>(const FileId&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 errs
  dev_t device;
  ino_t inode;
};

/// openat2(2): `resolve` has RESOLVE_ flags. Empty on failure, with errno set.
Fd open_resolving(int base, const Path& path, int flags, uint64_t resolve);
/// An O_PATH descriptor. Empty if the path is absent or leads through a link, which others could have put
/// there.
Fd open_without_links(const Path& path, int base = AT_FDCWD);

Stat status_of(const Fd& file);
/// Whether it is a regular file, or a link to one, that we may run.
bool is_executable(const Path& path);

/// Reads to the end, or throws once more than `limit` bytes have come.
std::string read_all(int fd, size_t limit, std::string_view name);
/// Up to `size` bytes from `offset`; fewer only at the end of the file.
std::string read_at(const Fd& file, size_t offset, size_t size, std::string_view name);
/// A regular file of at most `limit` bytes, or nothing if there is no such name. Anything else there (a
/// FIFO, a directory, a bigger file) is an Error: refused is not absent. It never blocks.
std::optional<std::string> read_small_file(const Path& path, size_t limit);
/// The same, but a file that can't be read is taken for an empty one, as git takes its own.
std::string read_or_empty(const Path& path, size_t limit = 16 * MiB);
/// A file that the user named on the command line, which may be a pipe such as <(command).
std::string read_named_input(const Path& path, size_t limit);

/// Makes the directory and its missing parents with mode 0700, durably.
void make_private_directory(const Path& path);
/// Opens one of our own files with these flags, making it (0600) and its directories if need be.
Fd open_private_file(const Path& path, int flags);

/// Makes the names in a directory durable. `path` is relative to `base`, as in openat(2).
void sync_directory(int base, const Path& path);

enum class EntryType { file, directory, link, other };

struct DirectoryEntry {
  std::string name;
  EntryType type;
};

using EntryVisitor = std::function<void(std::string_view name, EntryType type)>;

/// Hands over the entries of a directory in no order. There are none if there is no such directory.
void visit_directory(const Path& directory, const EntryVisitor& take);
void visit_directory(const Fd& directory, const EntryVisitor& take);
/// At most `limit` entries of an open directory, sorted by name.
std::vector<DirectoryEntry> list_directory(const Fd& directory, size_t limit);
/// None if there is no such directory.
std::vector<DirectoryEntry> list_directory(const Path& directory, size_t limit = SIZE_MAX);

/// The bytes that a file or a tree takes on the disk. `name` is relative to `base`, as in openat(2). A
/// directory of ours that can't be listed is opened for the moment.
int64_t disk_usage(int base, const std::string& name, int levels = 256);

}  // namespace zero::os
