#include "os/fork.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/signals.hpp"

namespace zero::os {
namespace {

/// It never returns into the frames that it was copied with, whose destructors belong to the parent.
[[noreturn]] void run_as_fork(const std::function<std::string()>& function, int output) {
  try {
    close_other_descriptors({output});
    install_signal_handlers();  // anew, so that a signal to one of us doesn't wake the other
    write_all(output, function(), "to the parent");
    _exit(0);
  } catch (...) {
    _exit(1);
  }
}

}  // namespace

Fork::Fork(const std::function<std::string()>& function) {
  Pipe pipe;
  set_nonblocking(pipe.reader.get());
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw SystemError("cannot start a process");
  if (pid_ == 0) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
    run_as_fork(function, pipe.writer.get());
  }
  pipe_ = std::move(pipe.reader);
}

Fork::~Fork() {
  if (pid_ < 0) return;
  kill(pid_, SIGKILL);
  reap();
}

bool Fork::pump() {
  std::array<char, 16 * KiB> buffer;
  ssize_t size = 0;
  while ((size = read(pipe_.get(), buffer.data(), buffer.size())) > 0) output_.append(buffer.data(), size);
  return size == 0;
}

std::string Fork::result() {
  if (reap() != 0) throw Error("a helping process ended before its time");
  return std::move(output_);
}

int Fork::reap() {
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = -1;
  return status;
}

}  // namespace zero::os
