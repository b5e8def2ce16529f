#include "undo/death_stamp.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cerrno>
#include "os/process.hpp"
#include "undo/state.hpp"

namespace zero::undo {
namespace {

constexpr std::string_view stamp_name = "ended";

[[noreturn]] void stamp_at_end_of(int lifeline, const Path& stamp) {
  setsid();  // a signal for the whole group is the usual way to be killed
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) close(standard);
  os::close_other_descriptors({lifeline});
  for (char byte = 0; read(lifeline, &byte, 1) < 0 && errno == EINTR;) {
  }
  _exit(open(stamp.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR) < 0 ? 1 : 0);
}

}  // namespace

DeathStamp::DeathStamp(const Path& directory) {
  os::Pipe pipe;
  pid_ = os::fork_or_throw();
  if (pid_ == 0) stamp_at_end_of(pipe.reader.get(), directory / stamp_name);
  lifeline_ = std::move(pipe.writer);
}

DeathStamp::~DeathStamp() {
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<os::Time> DeathStamp::time_of_death(const Path& directory) {
  os::Stat status{};
  return stat((directory / stamp_name).c_str(), &status) == 0 ? std::optional(FileState(status).changed_at)
                                                              : std::nullopt;
}

}  // namespace zero::undo
