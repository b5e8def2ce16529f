#include "os/fd.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/signals.hpp"
#include "os/wait.hpp"

namespace zero::os {

Fd::~Fd() {
  const int saved_errno = errno;  // so that a caller can still report the failure that made it return
  if (fd_ >= 0) close(fd_);
  errno = saved_errno;
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw SystemError("cannot make a pipe");
  reader = Fd(ends[0]);
  writer = Fd(ends[1]);
}

std::string_view read_some(int fd, std::span<char> buffer, std::string_view name) {
  while (true) {
    throw_if_stopped();
    const ssize_t size = read(fd, buffer.data(), buffer.size());
    if (size >= 0) return {buffer.data(), static_cast<size_t>(size)};
    if (errno == EAGAIN) {
      wait_readable(fd, Deadline::never());
    } else if (errno != EINTR) {
      throw SystemError(concat("cannot read ", name));
    }
  }
}

void write_all(int fd, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t size = write(fd, bytes.data(), bytes.size());
    if (size >= 0) {
      bytes.remove_prefix(size);
    } else if (errno == EAGAIN) {
      wait_writable(fd, Deadline::never());
    } else if (errno != EINTR) {
      throw SystemError(concat("cannot write ", name));
    }
    // A write falls short when a signal breaks into it, which is how a stalled reader is escaped.
    if (!bytes.empty()) throw_if_stopped();
  }
}

void close_other_descriptors(std::vector<int> kept) {
  const auto close_between = [](unsigned first, unsigned last) {
    if (first > last || close_range(first, last, 0) == 0) return;
    constexpr unsigned most_on_old_kernels = 4096;  // close_range(2) came with Linux 5.9
    for (unsigned fd = first; fd <= std::min(last, most_on_old_kernels); ++fd) close(static_cast<int>(fd));
  };
  std::ranges::sort(kept);
  unsigned next = STDERR_FILENO + 1;
  for (const int fd : kept) {
    if (fd <= STDERR_FILENO) continue;
    close_between(next, fd - 1);
    next = fd + 1;
  }
  close_between(next, ~0U);
}

namespace {

const rlimit& first_open_file_limit() {
  static const rlimit first = [] {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    return files;
  }();
  return first;
}

}  // namespace

void raise_open_file_limit() {
  const rlimit files{first_open_file_limit().rlim_max, first_open_file_limit().rlim_max};
  setrlimit(RLIMIT_NOFILE, &files);
}

void restore_open_file_limit() {
  setrlimit(RLIMIT_NOFILE, &first_open_file_limit());
}

}  // namespace zero::os
