#include "operand_input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/size.hpp"
#include "base/utf8.hpp"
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

std::string read_piped_text(size_t limit) {
  std::string text;
  TextOnly filter("stdin", [&](std::string_view bytes) {
    if ((text += bytes).size() > limit)
      throw Error(Exit::usage,
                  concat("stdin is over the limit of ", format_size(static_cast<int64_t>(limit))));
  });
  read_operand("-", std::bind_front(&TextOnly::add, &filter));
  filter.finish();
  return std::string(utf8::without_bom(text));
}

}  // namespace zero::cmd
