#include "os/stdio.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "os/fd.hpp"

namespace zero::os {

void secure_standard_descriptors() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    // Read-only, so that writing the answer to a closed stdout still fails.
    if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0) open("/", O_RDONLY);
  }
}

bool is_terminal(int fd) {
  return isatty(fd) == 1;
}

size_t terminal_columns(int fd) {
  winsize size{};
  return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void print(std::string_view text) {
  static const bool terminal = is_terminal(STDOUT_FILENO);
  try {
    write_all(STDOUT_FILENO, terminal ? utf8::printable(text) : text, "to stdout");
  } catch (const SystemError& error) {
    if (error.number() == EPIPE) throw Stop(exit_for_signal(SIGPIPE), "");
    throw Stop(Exit::failure, error.what());
  }
}

void print_note(std::string_view line, Style style) {
  const std::string text = utf8::printable(line);
  try {
    write_all(STDERR_FILENO, style == Style::dim ? "\x1b[2m" + text + "\x1b[0m\n" : text + '\n', "to stderr");
  } catch (const Error&) {
  }
}

}  // namespace zero::os
