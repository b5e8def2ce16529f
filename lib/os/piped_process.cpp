#include "os/piped_process.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <boost/asio/posix/stream_descriptor.hpp>

#include <array>
#include <cerrno>

#include "os/event_loop.hpp"

namespace zero::os {
namespace {

using Descriptor = boost::asio::posix::stream_descriptor;

constexpr size_t pipe_capacity = 64 * KiB;

}  // namespace

/// Our end of a pipe, with at most one wait under way on it.
class PipeEnd {
 public:
  void open(Fd fd) {
    descriptor_.assign(fd.release());
    descriptor_.native_non_blocking(true);
  }
  bool is_open() const { return descriptor_.is_open(); }
  int fd() { return descriptor_.native_handle(); }
  void close() { descriptor_ = Descriptor(io_context()); }

  void watch(Descriptor::wait_type type) {
    if (is_open() && (!wait_ || wait_->is_done())) descriptor_.async_wait(type, wait_.emplace());
  }
  bool is_ready() const { return is_open() && wait_ && wait_->is_done(); }

  /// Hands on one read's worth, and returns whether there was any.
  bool relay(const OutputHandler& handler) {
    std::array<char, pipe_capacity> buffer;
    const ssize_t size = is_open() ? read(fd(), buffer.data(), buffer.size()) : 0;
    if (is_open() && (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))) close();
    if (size > 0 && handler) handler({buffer.data(), static_cast<size_t>(size)});
    return size > 0;
  }

 private:
  Descriptor descriptor_{io_context()};
  std::optional<Completion> wait_;
};

struct PipedProcess::Descriptors {
  PipeEnd input;
  PipeEnd output;
  PipeEnd errors;
  PipeEnd ended;
};

PipedProcess::PipedProcess(Program command, Options options)
    : options_(std::move(options)), fds_(std::make_unique<Descriptors>()) {
  if (options_.terminal) {
    // The device stays open here, or else the output would end while a program has it closed.
    const int device = options_.terminal->device.get();
    PseudoTerminal::adapt(command);
    process_.emplace(command, StandardFds{device, device, device});
    fds_->input.open(Fd(fcntl(options_.terminal->master.get(), F_DUPFD_CLOEXEC, 0)));
    fds_->output.open(std::move(options_.terminal->master));
  } else {
    Pipe in;
    Pipe out;
    Pipe err;
    process_.emplace(command, StandardFds{options_.takes_input ? in.reader.get() : -1, out.writer.get(),
                                          (options_.on_error ? err : out).writer.get()});
    if (options_.takes_input) fds_->input.open(std::move(in.writer));
    fds_->output.open(std::move(out.reader));
    if (options_.on_error) fds_->errors.open(std::move(err.reader));
  }
  fds_->ended.open(process_->take_ended_fd());
}

PipedProcess::~PipedProcess() = default;

bool PipedProcess::send(std::string_view bytes) {
  if (!fds_->input.is_open() || closing_) return false;
  queue_ += bytes;
  write_queue();
  return fds_->input.is_open();
}

bool PipedProcess::has_unread_input() const {
  int in_pipe = 0;
  return fds_->input.is_open() &&
         (unsent() > 0 || (ioctl(fds_->input.fd(), FIONREAD, &in_pipe) == 0 && in_pipe > 0));
}

void PipedProcess::close_input() {
  closing_ = true;
  write_queue();
}

bool PipedProcess::advance(Deadline deadline) {
  if (status_ || deadline.passed()) return false;
  auto& [input, output, errors, ended] = *fds_;
  const bool has_input = unsent() > 0;
  if (has_input) input.watch(Descriptor::wait_write);
  for (PipeEnd* end : {&output, &errors, &ended}) end->watch(Descriptor::wait_read);
  // Meanwhile another coroutine may send it more than the pipe takes, or end it.
  const auto has_work = [&fds = *fds_, has_input, this] {
    return fds.output.is_ready() || fds.errors.is_ready() || fds.ended.is_ready() || status_ ||
           (has_input ? fds.input.is_ready() : unsent() > 0);
  };
  if (!wait_until(has_work, deadline) || status_) return false;
  write_queue();
  if (output.is_ready()) output.relay(options_.on_output);
  if (errors.is_ready()) errors.relay(options_.on_error);
  if (ended.is_ready()) finish();
  return !status_;
}

bool PipedProcess::has_died() const {
  pollfd ended{fds_->ended.fd(), POLLIN, 0};
  return status_ || poll(&ended, 1, 0) > 0;
}

int PipedProcess::finish() {
  if (status_) return *status_;
  const int status = process_->finish();
  // The bound is for a process outside the tree that was passed the pipe. A pipe can grow to 1 MiB.
  for (size_t read = 0; read < 2 * MiB && read_output(); read += pipe_capacity) continue;
  written_ = queue_.size();
  status_ = status;
  return status;
}

bool PipedProcess::read_output() {
  const bool had_output = fds_->output.relay(options_.on_output);
  return fds_->errors.relay(options_.on_error) || had_output;
}

void PipedProcess::write_queue() {
  PipeEnd& input = fds_->input;
  const ssize_t size = unsent() > 0 ? write(input.fd(), &queue_[written_], unsent()) : 0;
  const bool is_broken = size < 0 && errno != EAGAIN && errno != EINTR;
  if (size > 0) written_ += size;
  if (unsent() > 0 && !is_broken) return;
  queue_.clear();
  written_ = 0;
  if (is_broken || closing_) input.close();
}

}  // namespace zero::os
