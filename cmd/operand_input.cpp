#include "operand_input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "os/wait.hpp"

namespace zero::cmd {
namespace {

void read_pieces(int fd, std::string_view name, const os::OutputHandler& take) {
  std::array<char, 64 * KiB> buffer;
  for (std::string_view piece; !(piece = os::read_some(fd, buffer, name)).empty();) take(piece);
}

}  // namespace

Strings inputs_of(const Arguments& arguments) {
  return arguments.operands().empty() ? Strings{"-"} : arguments.operands();
}

void read_operand(const std::string& path, const os::OutputHandler& take) {
  if (path == "-") return read_pieces(STDIN_FILENO, "stdin", take);
  const os::Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file) throw Error(Exit::usage, SystemError(concat("cannot read ", path)).what());
  os::wait_readable(file.get(), os::Deadline::never());  // a FIFO reads as empty until its writer arrives
  read_pieces(file.get(), path, take);
}

}  // namespace zero::cmd
