#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "os/wait.hpp"
#include "support/check.hpp"

namespace zero::test {

/// A FIFO for processes to hold open. Its end of file shows that all of them have ended.
class HeldFifo {
 public:
  explicit HeldFifo(const Path& path) {
    REQUIRE(mkfifo(path.c_str(), S_IRWXU) == 0);
    reader_ = os::Fd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  }

  std::string next_read() const {
    std::array<char, 16> buffer{};
    REQUIRE(os::wait_readable(reader_.get(), os::Deadline::after(2min)));
    return std::string(os::read_some(reader_.get(), buffer, "the FIFO"));
  }

 private:
  os::Fd reader_;
};

}  // namespace zero::test
