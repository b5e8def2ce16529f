#include "os/hidden_prompt.hpp"

#include <termios.h>
#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/fd.hpp"

namespace zero::os {
namespace {

class EchoOff {
 public:
  EchoOff() {
    if (tcgetattr(STDIN_FILENO, &saved_) != 0) throw SystemError("cannot hide what is typed");
    termios quiet = saved_;
    quiet.c_lflag = (quiet.c_lflag & ~ECHO) | ECHONL | ICANON;
    if (tcsetattr(STDIN_FILENO, TCSAFLUSH, &quiet) != 0) throw SystemError("cannot hide what is typed");
  }
  EchoOff(const EchoOff&) = delete;
  EchoOff& operator=(const EchoOff&) = delete;
  /// The flush keeps the rest of a paste from reaching the shell.
  ~EchoOff() { tcsetattr(STDIN_FILENO, TCSAFLUSH, &saved_); }

 private:
  termios saved_{};
};

}  // namespace

std::string read_hidden_line(std::string_view prompt) {
  const EchoOff hidden;
  write_all(STDERR_FILENO, prompt, "to stderr");
  std::array<char, 4 * KiB> line;  // the most that a terminal takes
  const std::string_view typed = read_some(STDIN_FILENO, line, "the terminal");
  if (typed.size() == line.size()) throw Error(Exit::usage, "that is too long for a terminal; pipe it in");
  return std::string(typed);
}

}  // namespace zero::os
