#include "broker/call.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <linux/openat2.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::broker {
namespace {

iovec remote_range(uint64_t address, size_t size) {
  return {reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
}

std::string read_up_to(pid_t pid, uint64_t address, size_t size) {
  std::string bytes(size, '\0');
  const iovec here{bytes.data(), size};
  const iovec there = remote_range(address, size);
  const ssize_t got = size == 0 ? 0 : process_vm_readv(pid, &here, 1, &there, 1, 0);
  if (got < 0) fail_call(errno);
  bytes.resize(got);
  return bytes;
}

os::Fd open_process(int64_t pid) {
  return os::Fd(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
}

os::Fd copy_descriptor(const os::Fd& process, int descriptor) {
  return os::Fd(static_cast<int>(syscall(SYS_pidfd_getfd, process.get(), descriptor, 0)));
}

}  // namespace

CallResult CallResult::of(int64_t returned) {
  return returned < 0 ? failure(errno) : CallResult{Kind::result, returned};
}

size_t Call::first_path_argument() const {
  return number() == SYS_openat || number() == SYS_linkat || number() == SYS_unlinkat ? 1 : 0;
}

bool Call::is_waiting() const {
  return ioctl(listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &request_.id) == 0;
}

void Call::answer(CallResult reply) const {
  seccomp_notif_resp response{.id = request_.id};
  if (reply.kind == CallResult::Kind::proceed) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  reply.value < 0 ? response.error = static_cast<int>(reply.value) : response.val = reply.value;
  ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

std::string Call::bytes_at(uint64_t address, size_t size) const {
  std::string bytes = read_up_to(thread(), address, size);
  if (bytes.size() != size) fail_call(EFAULT);
  return bytes;
}

std::string Call::text_at(uint64_t address) const {
  for (const size_t size : {size_t{256}, size_t{PATH_MAX}}) {
    const std::string text = read_up_to(thread(), address, size);
    if (const size_t end = text.find('\0'); end != npos) return text.substr(0, end);
    if (text.size() < size) fail_call(EFAULT);
  }
  fail_call(ENAMETOOLONG);
}

Strings Call::texts_at(uint64_t address, size_t limit) const {
  Strings texts;
  size_t size = 0;
  for (uint64_t next = 0; address != 0 && (next = value_at<uint64_t>(address)) != 0; address += sizeof next) {
    std::string& text = texts.emplace_back();
    for (size_t end = npos; end == npos;) {
      const std::string piece = read_up_to(thread(), next + text.size(), 512);
      text += piece.substr(0, end = piece.find('\0'));
      if (size + text.size() >= limit) fail_call(E2BIG);
    }
    size += text.size() + 1;
  }
  return texts;
}

void Call::write_at(uint64_t address, std::string_view bytes) const {
  const iovec here{const_cast<char*>(bytes.data()), bytes.size()};
  const iovec there = remote_range(address, bytes.size());
  if (!is_waiting() || process_vm_writev(thread(), &here, 1, &there, 1, 0) != std::ssize(bytes))
    fail_call(EFAULT);
}

std::optional<int64_t> Call::status_field(std::string_view name, int base) const {
  return field_in(concat("/proc/", thread(), "/status"), name, base);
}

std::optional<int64_t> Call::descriptor_field(int descriptor, std::string_view name) const {
  return field_in(concat("/proc/", thread(), "/fdinfo/", descriptor), name);
}

std::string Call::path_of_descriptor(int descriptor) const {
  return concat("/proc/", thread(), descriptor == AT_FDCWD ? "/cwd" : concat("/fd/", descriptor));
}

os::Fd Call::borrow(int descriptor) const {
  os::Fd process = open_process(thread());
  if (!process) process = open_process(status_field("Tgid").value_or(-1));
  // Checking that the call is still pending proves that its process id was not reused meanwhile.
  if (!process || !is_waiting()) fail_call(ESRCH);
  os::Fd copy = copy_descriptor(process, descriptor);
  if (!copy) fail_call(errno);
  return copy;
}

int Call::add_descriptor(const os::Fd& file, bool closes_on_exec, uint32_t flags) const {
  seccomp_notif_addfd request{.id = request_.id,
                              .flags = flags,
                              .srcfd = static_cast<uint32_t>(file.get()),
                              .newfd_flags = closes_on_exec ? uint32_t{O_CLOEXEC} : 0};
  return ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
}

int Call::lend(const os::Fd& file, bool closes_on_exec) const {
  const int number = add_descriptor(file, closes_on_exec, 0);
  if (number < 0) fail_call(errno);
  return number;
}

CallResult Call::hand_over(const os::Fd& file, int flags) const {
  if (!file) return CallResult::failure(errno);
  const bool closes_on_exec = (flags & O_CLOEXEC) != 0;
  // Since Linux 5.14 this also answers the call, so that the caller is woken once and not twice.
  if (add_descriptor(file, closes_on_exec, SECCOMP_ADDFD_FLAG_SEND) >= 0) return {CallResult::Kind::answered};
  return CallResult::of(lend(file, closes_on_exec));
}

CallResult Call::reopen(const os::Fd& name, int flags) const {
  const int ours = (flags & ~(O_NOFOLLOW | O_CREAT | O_EXCL)) | O_CLOEXEC | O_NOCTTY;
  return hand_over(os::Fd(open(handle_of(name).c_str(), ours)), flags);
}

os::Fd Call::open_path(int base, std::string path, bool follows_last_link) const {
  const int flags = O_PATH | O_CLOEXEC | (follows_last_link ? 0 : O_NOFOLLOW);
  // The C library uses such names to reach an open file.
  constexpr std::string_view self = "/proc/self/";
  if (path.starts_with(self))
    return os::Fd(open(concat("/proc/", thread(), "/", path.substr(self.size())).c_str(), flags));
  const bool is_absolute = path.starts_with('/');
  const os::Fd start(
      open((is_absolute ? concat("/proc/", thread(), "/root") : path_of_descriptor(base)).c_str(),
           O_PATH | O_CLOEXEC));
  if (!start && errno == ENOENT) errno = EBADF;
  if (!start) return {};
  if (is_absolute) {
    os::Fd file = os::open_resolving(start.get(), path, flags, RESOLVE_IN_ROOT);
    // That call refuses links such as /dev/stdout, and fails if anything is renamed meanwhile.
    if (file || (errno != EXDEV && errno != EAGAIN)) return file;
    path.insert(0, ".");
  }
  return os::Fd(openat(start.get(), path.c_str(), flags));
}

void fail_call(int error) {
  throw SystemError("a supervised call failed", error);
}

std::optional<int64_t> field_in(const std::string& file, std::string_view name, int base) {
  const os::Fd fd(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 8 * KiB> buffer;
  const ssize_t size = read(fd.get(), buffer.data(), buffer.size() - 1);
  if (size <= 0) return std::nullopt;
  buffer[size] = '\0';
  const size_t at = std::string_view(buffer.data(), size).find(concat("\n", name, ":"));
  if (at == npos) return std::nullopt;
  return std::strtoll(&buffer[at + name.size() + 2], nullptr, base);
}

std::string handle_of(const os::Fd& file) {
  return concat("/proc/self/fd/", file.get());
}

Path place_of(const os::Fd& file) {
  return file ? std::filesystem::read_symlink(handle_of(file)) : Path();
}

bool is_same_file(const os::Fd& file, const Path& path) {
  const os::Fd other(open(path.c_str(), O_PATH | O_CLOEXEC));
  return other && os::FileId(os::status_of(other)) == os::FileId(os::status_of(file));
}

bool can_borrow_descriptors() {
  const os::Fd process = open_process(getpid());
  return static_cast<bool>(copy_descriptor(process, process.get()));
}

bool can_read_callers(bool has_capability) {
  // Yama's scope 2 leaves this to those with the capability, and 3 to nobody. A container may filter the
  // call.
  const int64_t scope =
      parse_count(trim(os::read_or_empty("/proc/sys/kernel/yama/ptrace_scope"))).value_or(0);
  return scope < (has_capability ? 3 : 2) && process_vm_readv(getpid(), nullptr, 0, nullptr, 0, 0) == 0;
}

}  // namespace zero::broker
