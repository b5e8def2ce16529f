#include "os/live_process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.hpp"

namespace zero::os {

LiveProcess::LiveProcess(Command command, std::optional<Terminal> terminal, OutputHandler on_output)
    : on_output_(std::move(on_output)) {
  if (terminal) {
    Terminal::adapt(command);
    device_ = std::move(terminal->device);
    output_ = std::move(terminal->master);
    input_ = Fd(fcntl(output_.get(), F_DUPFD_CLOEXEC, 0));
    process_.emplace(command, StandardFds{device_.get(), device_.get(), device_.get()});
  } else {
    Pipe in;
    Pipe out;
    input_ = std::move(in.writer);
    output_ = std::move(out.reader);
    process_.emplace(command, StandardFds{in.reader.get(), out.writer.get(), out.writer.get()});
  }
  for (const Fd* our_end : {&input_, &output_}) set_nonblocking(our_end->get());
  attendant_.emplace([this] { attend(); });
}

void LiveProcess::send(std::string_view bytes) {
  const bool was_open = input_ && !closing_;
  if (was_open) queue_ += bytes;
  write_queue();
  if (!was_open || !input_) throw Error("its input is closed");
}

void LiveProcess::close_input() {
  closing_ = true;
  write_queue();
}

void LiveProcess::await_end(Deadline deadline) {
  wait_until([this] { return status_.has_value(); }, deadline);
  if (!status_) relay_output();
}

void LiveProcess::end() {
  if (status_ || !process_) return;
  const int status = process_->finish();
  // Bounded, since what it left behind in a sandbox may still write. A pipe can grow to 1 MiB.
  for (size_t total = 0, size = 1; size > 0 && total < MiB; total += size) size = relay_output();
  queue_.clear();
  status_ = status;
}

void LiveProcess::attend() {
  while (!process_->has_ended()) {
    const bool is_idle = queue_.empty();
    wait_until([&] { return queue_.empty() != is_idle; }, Deadline::never(),
               {{is_idle ? -1 : input_.get(), POLLOUT, 0},
                {output_.get(), POLLIN, 0},
                {process_->ended_fd(), POLLIN, 0}});
    write_queue();
    if (!status_) relay_output();
  }
  end();
}

void LiveProcess::write_queue() {
  const ssize_t size = queue_.empty() ? 0 : write(input_.get(), queue_.data(), queue_.size());
  const bool is_broken = size < 0 && errno != EAGAIN && errno != EINTR;
  if (size > 0) queue_.erase(0, size);
  if (is_broken) queue_.clear();
  if (is_broken || (closing_ && queue_.empty())) input_ = Fd();
}

size_t LiveProcess::relay_output() {
  std::array<char, 64 * KiB> buffer;
  const std::string_view bytes = read_ready(output_, buffer);
  if (!bytes.empty()) on_output_(bytes);
  return bytes.size();
}

}  // namespace zero::os
