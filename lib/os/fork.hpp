#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "os/fd.hpp"

namespace zero::os {

/// A function that runs beside us in a copy of this process, so that it may block. The copy has none of our
/// descriptors or locks. It ends with this object, and when this process dies, even by SIGKILL.
class Fork {
 public:
  explicit Fork(const std::function<std::string()>& function);
  Fork(const Fork&) = delete;
  Fork& operator=(const Fork&) = delete;
  ~Fork();

  /// Readable when there is something to pump.
  int fd() const { return pipe_.get(); }
  /// Takes what has come, without waiting, and returns whether the copy has ended.
  bool pump();
  /// Once it has ended: what the function returned. It is an Error if it threw, or was killed.
  std::string result();

 private:
  int reap();

  pid_t pid_ = -1;
  Fd pipe_;
  std::string output_;
};

}  // namespace zero::os
