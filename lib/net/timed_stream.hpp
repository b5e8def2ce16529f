#pragma once

#include <memory>

#include "base/error.hpp"
#include "net/stream.hpp"
#include "os/clock.hpp"

namespace zero::net {

/// A stream that fails at a deadline, however steadily its peer trickles. That replaces each call's timeout.
class TimedStream : public Stream {
 public:
  TimedStream(std::unique_ptr<Stream> inner, os::Deadline deadline)
      : inner_(std::move(inner)), deadline_(deadline) {}

  std::string_view read(std::span<char> buffer, Duration /*timeout*/) override {
    return inner_->read(buffer, time_until(deadline_));
  }
  void write(std::string_view bytes, Duration /*timeout*/) override {
    inner_->write(bytes, time_until(deadline_));
  }
  bool has_pending_input() const override { return inner_->has_pending_input(); }

  /// Never 0, which would mean no limit.
  static Duration time_until(os::Deadline deadline) {
    const Duration left(deadline.poll_timeout());
    if (left <= 0ms) throw Error(Exit::try_later, "the answer took too long");
    return left;
  }

 private:
  std::unique_ptr<Stream> inner_;
  os::Deadline deadline_;
};

}  // namespace zero::net
