#include "sandbox/metadata.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace zero::sandbox {
namespace {

enum class Change { mode, owner, times, set_attribute, remove_attribute };
/// How a call's first arguments name its file. The values to set come next.
enum class Naming { path, link, descriptor, at, at_with_flags };

struct Call {
  int number;
  Change change;
  Naming naming;
};

constexpr std::array calls{
#ifdef SYS_chmod
    Call{SYS_chmod, Change::mode, Naming::path},
    Call{SYS_chown, Change::owner, Naming::path},
    Call{SYS_lchown, Change::owner, Naming::link},
#endif
    Call{SYS_fchmod, Change::mode, Naming::descriptor},
    Call{SYS_fchmodat, Change::mode, Naming::at},
    Call{SYS_fchown, Change::owner, Naming::descriptor},
    Call{SYS_fchownat, Change::owner, Naming::at_with_flags},
    Call{SYS_utimensat, Change::times, Naming::at_with_flags},
    Call{SYS_setxattr, Change::set_attribute, Naming::path},
    Call{SYS_lsetxattr, Change::set_attribute, Naming::link},
    Call{SYS_fsetxattr, Change::set_attribute, Naming::descriptor},
    Call{SYS_removexattr, Change::remove_attribute, Naming::path},
    Call{SYS_lremovexattr, Change::remove_attribute, Naming::link},
    Call{SYS_fremovexattr, Change::remove_attribute, Naming::descriptor},
};

[[noreturn]] void fail(int error) {
  throw SystemError("cannot change a file's metadata", error);
}

/// The process that made a call, as seen from outside.
class Caller {
 public:
  explicit Caller(pid_t pid) : pid_(pid) {}

  std::string bytes_at(uint64_t address, size_t size) const {
    std::string bytes = read_up_to(address, size);
    if (bytes.size() != size) fail(EFAULT);
    return bytes;
  }

  std::string text_at(uint64_t address) const {
    std::string text = read_up_to(address, PATH_MAX);
    const size_t end = text.find('\0');
    if (end == std::string::npos) fail(text.size() == PATH_MAX ? ENAMETOOLONG : EFAULT);
    text.resize(end);
    return text;
  }

  os::Fd open_descriptor(int descriptor) const {
    const std::string path =
        concat("/proc/", pid_, descriptor == AT_FDCWD ? "/cwd" : concat("/fd/", descriptor));
    os::Fd file(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!file) fail(errno == ENOENT ? EBADF : errno);
    return file;
  }

  os::Fd open_path(int base, std::string path, uint64_t flags) const {
    if (path.empty() && (flags & AT_EMPTY_PATH) != 0) return open_descriptor(base);
    // The C library itself reaches an open file by such a name.
    constexpr std::string_view self = "/proc/self/";
    if (path.starts_with(self)) path = concat("/proc/", pid_, "/", path.substr(self.size()));
    const os::Fd folder = path.starts_with('/') ? os::Fd() : open_descriptor(base);
    const int following = (flags & AT_SYMLINK_NOFOLLOW) != 0 ? O_NOFOLLOW : 0;
    os::Fd file(openat(folder.get(), path.c_str(), O_PATH | O_CLOEXEC | following));
    if (!file) fail(errno);
    return file;
  }

 private:
  std::string read_up_to(uint64_t address, size_t size) const {
    std::string bytes(size, '\0');
    const iovec here{bytes.data(), size};
    const iovec there{reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
    const ssize_t got = process_vm_readv(pid_, &here, 1, &there, 1, 0);
    if (got < 0) fail(errno);
    bytes.resize(got);
    return bytes;
  }

  pid_t pid_;
};

os::Fd open_named_file(const Caller& caller, const Call& call, const seccomp_data& data) {
  const int descriptor = static_cast<int>(data.args[0]);
  switch (call.naming) {
    case Naming::path: return caller.open_path(AT_FDCWD, caller.text_at(data.args[0]), 0);
    case Naming::link: return caller.open_path(AT_FDCWD, caller.text_at(data.args[0]), AT_SYMLINK_NOFOLLOW);
    case Naming::at: return caller.open_path(descriptor, caller.text_at(data.args[1]), 0);
    case Naming::at_with_flags:
      if (data.args[1] == 0) break;
      return caller.open_path(descriptor, caller.text_at(data.args[1]),
                              data.args[call.change == Change::owner ? 4 : 3]);
    case Naming::descriptor: break;
  }
  return caller.open_descriptor(descriptor);
}

bool is_in_writable_place(const os::Fd& file, const Path& handle, const Places& places) {
  const os::Stat status = os::status_of(file);
  if (S_ISCHR(status.st_mode)) return false;  // /dev/null may be written, but is not the command's to change
  if (status.st_nlink == 0) return true;
  // A file in another mount namespace can show a path that here belongs to another file.
  const Path path = std::filesystem::read_symlink(handle);
  os::Stat here{};
  return path.is_absolute() && lstat(path.c_str(), &here) == 0 && os::FileId(here) == os::FileId(status) &&
         places.treatment_of(path) == Treatment::writable;
}

int set_times(const Caller& caller, const char* handle, uint64_t address) {
  if (address == 0) return utimensat(AT_FDCWD, handle, nullptr, 0);
  std::array<timespec, 2> times{};
  std::memcpy(times.data(), caller.bytes_at(address, sizeof times).data(), sizeof times);
  return utimensat(AT_FDCWD, handle, times.data(), 0);
}

int apply(const Caller& caller, Change change, const char* handle, const __u64* values) {
  switch (change) {
    case Change::mode: return chmod(handle, static_cast<mode_t>(values[0]));
    case Change::owner: return chown(handle, static_cast<uid_t>(values[0]), static_cast<gid_t>(values[1]));
    case Change::times: return set_times(caller, handle, values[0]);
    case Change::remove_attribute: return removexattr(handle, caller.text_at(values[0]).c_str());
    case Change::set_attribute: break;
  }
  if (values[2] > XATTR_SIZE_MAX) fail(E2BIG);
  const std::string value = caller.bytes_at(values[1], values[2]);
  return setxattr(handle, caller.text_at(values[0]).c_str(), value.data(), value.size(),
                  static_cast<int>(values[3]));
}

}  // namespace

std::vector<int> metadata_calls() {
  std::vector<int> numbers(calls.size());
  std::ranges::transform(calls, numbers.begin(), &Call::number);
  return numbers;
}

void change_metadata(const seccomp_notif& request, const Places& places) {
  const auto* call = std::ranges::find(calls, request.data.nr, &Call::number);
  if (call == calls.end()) fail(ENOSYS);
  const Caller caller(static_cast<pid_t>(request.pid));
  const os::Fd file = open_named_file(caller, *call, request.data);
  // This name leads to the open file itself, even if that is a link.
  const Path handle = concat("/proc/self/fd/", file.get());
  if (!is_in_writable_place(file, handle, places)) fail(EPERM);
  const bool takes_folder = call->naming == Naming::at || call->naming == Naming::at_with_flags;
  if (apply(caller, call->change, handle.c_str(), &request.data.args[takes_folder ? 2 : 1]) != 0) fail(errno);
}

}  // namespace zero::sandbox
