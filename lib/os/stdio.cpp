#include "os/stdio.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <sys/stat.h>
#include <cerrno>
#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "os/fd.hpp"
#include "os/wait.hpp"

namespace zero::os {
namespace {

std::string journal_stream;

}  // namespace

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
  // Only a terminal is asked again, since a forked worker has a pipe in its place.
  static const bool terminal = is_terminal(STDOUT_FILENO);
  try {
    write_all(STDOUT_FILENO, terminal && is_terminal(STDOUT_FILENO) ? utf8::printable(text) : text,
              "to stdout");
  } catch (const SystemError& error) {
    if (error.number() == EPIPE) throw Stop(exit_for_signal(SIGPIPE), "");
    throw Stop(Exit::failure, error.what());
  }
}

void note_journal(const std::string& stream) {
  journal_stream = stream;
}

std::string journal_prefix(int fd, Priority priority) {
  struct stat status {};
  const bool is_journal = !journal_stream.empty() && fstat(fd, &status) == 0 &&
                          journal_stream == concat(status.st_dev, ":", status.st_ino);
  return is_journal ? concat("<", static_cast<int>(priority), ">") : "";
}

bool has_piped_input() {
  struct stat status {};
  if (fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode)) return false;
  int waiting = 0;
  return !wait_readable(STDIN_FILENO, Deadline::after(20ms)) ||
         (ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0);
}

void print_note(std::string_view line, Style style) {
  std::string text = utf8::printable(line);
  if (style == Style::warning || style == Style::error)
    text.insert(0,
                journal_prefix(STDERR_FILENO, style == Style::error ? Priority::error : Priority::warning));
  try {
    write_all(STDERR_FILENO, style == Style::dim ? "\x1b[2m" + text + "\x1b[0m\n" : text + '\n', "to stderr");
  } catch (const Error&) {
  }
}

}  // namespace zero::os
