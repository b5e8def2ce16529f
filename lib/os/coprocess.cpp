#include "os/coprocess.hpp"

#include <unistd.h>
#include <array>
#include <cerrno>
#include "base/utf8.hpp"
#include "os/wait.hpp"

namespace zero::os {
namespace {

constexpr size_t kept_errors = 4 * KiB;

}  // namespace

Coprocess::Coprocess(const Command& command, size_t max_line, bool takes_input)
    : process_(command, {takes_input ? in_.reader.get() : -1, out_.writer.get(), err_.writer.get()}),
      lines_(max_line) {
  for (Fd* childs_end : {&in_.reader, &out_.writer, &err_.writer}) *childs_end = Fd();
  for (const Fd* our_end : {&in_.writer, &out_.reader, &err_.reader}) set_nonblocking(our_end->get());
}

void Coprocess::send(std::string_view bytes) {
  if (in_.writer) queue_ += bytes;
  write_some();
}

void Coprocess::close_input() {
  closing_ = true;
  write_some();
}

void Coprocess::add_awaited(std::vector<pollfd>& fds) const {
  if (!queue_.empty()) fds.push_back({in_.writer.get(), POLLOUT, 0});
  for (const int fd : {out_.reader.get(), err_.reader.get(), process_.ended_fd()})
    fds.push_back({fd, POLLIN, 0});
}

void Coprocess::pump() {
  if (ended_) return;
  write_some();
  const bool gone = process_.has_ended();
  ended_ = !read_some() && gone;
  if (ended_ && !lines_.rest().empty() && !lines_.rest().ends_with('\n')) lines_.feed("\n");
}

std::optional<std::string> Coprocess::next_line() {
  const std::optional<std::string_view> line = lines_.next();
  return line ? std::optional<std::string>(*line) : std::nullopt;
}

std::optional<std::string> Coprocess::await_line(Deadline deadline) {
  for (bool late = false;; late = deadline.passed()) {
    if (std::optional<std::string> line = next_line()) return line;
    std::vector<pollfd> fds;
    add_awaited(fds);
    if (ended_ || late || !wait_for(fds, deadline)) return std::nullopt;
    pump();
  }
}

void Coprocess::write_some() {
  if (in_.writer && written_ < queue_.size()) {
    const ssize_t size = write(in_.writer.get(), &queue_[written_], queue_.size() - written_);
    if (size > 0) written_ += size;
    if (size < 0 && errno != EAGAIN && errno != EINTR) in_.writer = Fd();
  }
  if (in_.writer && written_ < queue_.size()) return;
  queue_.clear();
  written_ = 0;
  if (closing_) in_.writer = Fd();
}

bool Coprocess::read_some() {
  std::array<char, 64 * KiB> buffer;
  const std::string_view errors = read_ready(err_.reader, buffer);
  if (!errors.empty()) errors_ = utf8::tail(concat(errors_, errors), kept_errors);
  if (!errors.empty() && on_error) on_error(errors);
  const std::string_view output = read_ready(out_.reader, buffer);
  lines_.feed(output);
  return !errors.empty() || !output.empty();
}

}  // namespace zero::os
