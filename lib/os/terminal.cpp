#include "os/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"

namespace zero::os {

PseudoTerminal::PseudoTerminal(const Fd& root) {
  constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  constexpr winsize size{.ws_row = 50, .ws_col = 500};  // wide, so that programs wrap and cut few lines
  master = Fd(openat(root.get(), root ? "dev/ptmx" : "/dev/ptmx", flags));
  if (master && unlockpt(master.get()) == 0) device = Fd(ioctl(master.get(), TIOCGPTPEER, flags));
  if (!device || ioctl(device.get(), TIOCSWINSZ, &size) != 0) throw SystemError("cannot make a terminal");
}

void PseudoTerminal::adapt(Program& command) {
  command.environment.set("TERM", "dumb");
  command.environment.set("PAGER", "cat");
  command.environment.set("GIT_PAGER", "cat");
  command.before_exec = [rest = std::move(command.before_exec)] {
    if (ioctl(STDIN_FILENO, TIOCSCTTY, 0) != 0) throw SystemError("cannot take the terminal");
    if (rest) rest();
  };
}

}  // namespace zero::os
