#include "broker/metadata.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "broker/own_files.hpp"

namespace zero::broker {
namespace {

enum class MetadataChange { mode, owner, times, set_attribute, remove_attribute };
/// How a call's first arguments name its file. The values to set come next.
enum class Naming { path, link, descriptor, at, at_with_flags };

struct MetadataCall {
  int number;
  MetadataChange change;
  Naming naming;
};

constexpr std::array metadata_table{
#ifdef SYS_chmod
    MetadataCall{SYS_chmod, MetadataChange::mode, Naming::path},
    MetadataCall{SYS_chown, MetadataChange::owner, Naming::path},
    MetadataCall{SYS_lchown, MetadataChange::owner, Naming::link},
#endif
    MetadataCall{SYS_fchmod, MetadataChange::mode, Naming::descriptor},
    MetadataCall{SYS_fchmodat, MetadataChange::mode, Naming::at},
    MetadataCall{SYS_fchown, MetadataChange::owner, Naming::descriptor},
    MetadataCall{SYS_fchownat, MetadataChange::owner, Naming::at_with_flags},
    MetadataCall{SYS_utimensat, MetadataChange::times, Naming::at_with_flags},
    MetadataCall{SYS_setxattr, MetadataChange::set_attribute, Naming::path},
    MetadataCall{SYS_lsetxattr, MetadataChange::set_attribute, Naming::link},
    MetadataCall{SYS_fsetxattr, MetadataChange::set_attribute, Naming::descriptor},
    MetadataCall{SYS_removexattr, MetadataChange::remove_attribute, Naming::path},
    MetadataCall{SYS_lremovexattr, MetadataChange::remove_attribute, Naming::link},
    MetadataCall{SYS_fremovexattr, MetadataChange::remove_attribute, Naming::descriptor},
};

os::Fd open_named_file(const Call& call, const MetadataCall& kind) {
  const int descriptor = call.int_argument(0);
  switch (kind.naming) {
    case Naming::path: return call.open_path(AT_FDCWD, call.text_at(call.argument(0)), true);
    case Naming::link: return call.open_path(AT_FDCWD, call.text_at(call.argument(0)), false);
    case Naming::at: return call.open_path(descriptor, call.text_at(call.argument(1)), true);
    case Naming::at_with_flags: {
      if (call.argument(1) == 0) break;
      const std::string path = call.text_at(call.argument(1));
      const uint64_t flags = call.argument(kind.change == MetadataChange::owner ? 4 : 3);
      if (path.empty() && (flags & AT_EMPTY_PATH) != 0) break;
      return call.open_path(descriptor, path, (flags & AT_SYMLINK_NOFOLLOW) == 0);
    }
    case Naming::descriptor: break;
  }
  os::Fd file(open(call.path_of_descriptor(descriptor).c_str(), O_PATH | O_CLOEXEC));
  if (!file && errno == ENOENT) errno = EBADF;
  return file;
}

bool is_in_writable_place(const os::Fd& file, const Path& handle, const SupervisorRights& powers) {
  const os::Stat status = os::status_of(file);
  if (S_ISCHR(status.st_mode)) return false;  // /dev/null may be written, but is not the command's to change
  if (status.st_nlink == 0) return true;
  // A file in another mount namespace can show a path that here belongs to another file.
  const Path path = std::filesystem::read_symlink(handle);
  os::Stat here{};
  return path.is_absolute() && lstat(path.c_str(), &here) == 0 && os::FileId(here) == os::FileId(status) &&
         powers.is_writable(path);
}

int set_times(const Call& call, const char* handle, uint64_t address) {
  if (address == 0) return utimensat(AT_FDCWD, handle, nullptr, 0);
  return utimensat(AT_FDCWD, handle, call.value_at<std::array<timespec, 2>>(address).data(), 0);
}

int apply_change(const Call& call, const MetadataCall& kind, const char* handle) {
  const size_t first = kind.naming == Naming::at || kind.naming == Naming::at_with_flags ? 2 : 1;
  const auto value = [&](size_t index) { return call.argument(first + index); };
  switch (kind.change) {
    case MetadataChange::mode: return chmod(handle, static_cast<mode_t>(value(0)));
    case MetadataChange::owner:
      return chown(handle, static_cast<uid_t>(value(0)), static_cast<gid_t>(value(1)));
    case MetadataChange::times: return set_times(call, handle, value(0));
    case MetadataChange::remove_attribute: return removexattr(handle, call.text_at(value(0)).c_str());
    case MetadataChange::set_attribute: break;
  }
  if (value(2) > XATTR_SIZE_MAX) fail_call(E2BIG);
  const std::string bytes = call.bytes_at(value(1), value(2));
  return setxattr(handle, call.text_at(value(0)).c_str(), bytes.data(), bytes.size(),
                  static_cast<int>(value(3)));
}

}  // namespace

std::vector<int> metadata_calls() {
  std::vector<int> numbers(metadata_table.size());
  std::ranges::transform(metadata_table, numbers.begin(), &MetadataCall::number);
  return numbers;
}

CallResult change_metadata(const Call& call, const SupervisorRights& powers, SharedRecord& record) {
  const MetadataCall& kind = *std::ranges::find(metadata_table, call.number(), &MetadataCall::number);
  const os::Fd file = open_named_file(call, kind);
  if (!file) return CallResult::failure(errno);
  const std::string handle = handle_of(file);
  if (!is_in_writable_place(file, handle, powers) && !is_own_shm_file(os::status_of(file), record))
    return CallResult::failure(EPERM);
  return CallResult::of(apply_change(call, kind, handle.c_str()));
}

}  // namespace zero::broker
