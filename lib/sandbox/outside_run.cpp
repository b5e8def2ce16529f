#include "sandbox/outside_run.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/utf8.hpp"
#include "os/file.hpp"
#include "os/socket_pair.hpp"
#include "os/wait.hpp"

namespace zero::sandbox {
namespace {

constexpr size_t largest_input = 64 * KiB;
constexpr Duration time_for_input = 10s;

/// Whether it is a terminal, or a pipe whose other end we hold, as that of a process of exec_command.
bool is_typed_into(const os::Fd& input) {
  const os::FileId id(os::status_of(input));
  return isatty(input.get()) != 0 ||
         std::ranges::any_of(os::list_directory("/proc/self/fd"), [&](const os::DirectoryEntry& entry) {
           const auto fd = static_cast<int>(parse_count(entry.name).value_or(-1));
           os::Stat status{};
           return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) && os::FileId(status) == id &&
                  (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
         });
}

/// One of the program's two streams, on its way to the stub.
class OutputStream {
 public:
  OutputStream(StubConnection& stub, StubOrder order, const mask::Masker& masker, grant::LineEdit edit)
      : stub_(stub), order_(order), masking_(masker), edit_(std::move(edit)) {
    fcntl(pipe.reader.get(), F_SETFL, O_NONBLOCK);
  }

  /// Returns whether there was anything.
  bool pass_some() {
    std::array<char, 32 * KiB> buffer;
    const ssize_t size = read(pipe.reader.get(), buffer.data(), buffer.size());
    if (size == 0) pipe.reader = os::Fd();
    if (size > 0) pass(masking_.feed({buffer.data(), static_cast<size_t>(size)}));
    return size > 0;
  }

  /// A daemon may keep the pipe open, so this takes no more than a pipe holds.
  void finish() {
    for (size_t left = MiB / (32 * KiB); left > 0 && pass_some(); --left) continue;
    pass(masking_.finish());
    if (edit_) stub_.send(order_, edit_(open_line_));
  }

  os::Pipe pipe;

 private:
  void pass(const std::string& text) {
    if (!edit_) return stub_.send(order_, text);
    const std::string all = std::exchange(open_line_, "") + text;
    std::string kept;
    for (std::string_view rest = all; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (!line.ends_with('\n')) {
        open_line_ = line;
      } else {
        kept += edit_(line);
      }
    }
    stub_.send(order_, kept);
  }

  StubConnection& stub_;
  StubOrder order_;
  mask::MaskingStream masking_;
  grant::LineEdit edit_;
  std::string open_line_;
};

}  // namespace

StubConnection::StubConnection(os::Fd socket) : socket_(std::move(socket)) {
  os::wait_readable(socket_.get(), os::Deadline::never());
  os::Packet first = os::receive_packet(socket_.get());
  if (first.bytes.empty()) throw Error("the command ended before it could be run");
  // A descriptor that only names a file could be opened through /dev/stdin with rights that the command
  // lacks.
  const int flags = fcntl(first.descriptor.get(), F_GETFL);
  if (flags >= 0 && (flags & O_PATH) == 0 && (flags & O_ACCMODE) != O_WRONLY)
    input_ = std::move(first.descriptor);
}

std::optional<int> StubConnection::run(const os::Program& program, const mask::Masker& masker,
                                       const grant::LineEdit& edit) {
  OutputStream out(*this, StubOrder::output, masker, edit);
  OutputStream err(*this, StubOrder::error, masker, edit);
  os::Process process(program, {input_.get(), out.pipe.writer.get(), err.pipe.writer.get()});
  out.pipe.writer = os::Fd();
  err.pipe.writer = os::Fd();
  drop_input();
  const os::Fd ended = process.take_ended_fd();
  for (bool has_ended = false; !has_ended;) {
    std::array<pollfd, 4> events{{{socket_.get(), POLLIN, 0},
                                  {ended.get(), POLLIN, 0},
                                  {out.pipe.reader.get(), POLLIN, 0},
                                  {err.pipe.reader.get(), POLLIN, 0}}};
    os::wait_for(events, os::Deadline::never());
    has_ended = events[1].revents != 0;
    if (events[0].revents != 0 && !has_ended) return std::nullopt;
    if (events[2].revents != 0) out.pass_some();
    if (events[3].revents != 0) err.pass_some();
  }
  out.finish();
  err.finish();
  return process.finish();
}

std::string StubConnection::take_input() {
  std::string text;
  std::array<char, 4 * KiB> buffer;
  if (input_ && is_typed_into(input_)) drop_input();
  for (const auto deadline = os::Deadline::after(time_for_input); input_;) {
    if (!os::wait_readable(input_.get(), deadline) || deadline.passed())
      throw Error("its input does not end, so nobody can be shown it; add </dev/null");
    // The command shares the descriptor, and could keep a plain read waiting by taking the bytes first.
    const iovec space{buffer.data(), buffer.size()};
    ssize_t size = preadv2(input_.get(), &space, 1, -1, RWF_NOWAIT);
    if (size < 0 && (errno != EAGAIN || S_ISREG(os::status_of(input_).st_mode)))
      size = read(input_.get(), buffer.data(), buffer.size());
    if (size < 0 && errno == EAGAIN) continue;
    if (size <= 0) break;
    if (text.append(buffer.data(), size).size() > largest_input) break;
  }
  if (text.size() > largest_input || !utf8::is_valid(text) || text.find('\0') != npos)
    throw Error("its input must be text of at most 64 KiB, so that a person can read it");
  input_ = os::Fd(memfd_create("input", MFD_CLOEXEC));
  os::write_all(input_.get(), text, "a command's input");
  lseek(input_.get(), 0, SEEK_SET);
  return text;
}

void StubConnection::send(StubOrder order, std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, os::largest_packet - 1);
    if (os::send_packet(socket_.get(), concat(static_cast<char>(order), piece), -1, MSG_DONTWAIT)) {
      bytes.remove_prefix(piece.size());
    } else if (errno != EAGAIN || !os::wait_writable(socket_.get(), os::Deadline::never())) {
      return;
    }
  }
}

bool StubConnection::ends_before(const std::function<bool()>& condition) const {
  os::wait_readable(socket_.get(), os::Deadline::never(), condition);
  pollfd event{socket_.get(), POLLIN, 0};
  return poll(&event, 1, 0) > 0;
}

}  // namespace zero::sandbox
