#pragma once

#include <linux/filter.h>

#include <vector>

#include "os/fd.hpp"
#include "protocol/level.hpp"

namespace zero::sandbox {

bool has_seccomp();

/// The seccomp program of a sandbox, compiled once. Without namespaces it does more, and refers to a
/// supervisor the calls that it can't judge by their arguments alone.
class Filter {
 public:
  Filter(Level level, bool has_namespaces);

  /// Restricts the calling process. Returns where the referred calls arrive, if any can.
  os::Fd install() const;

 private:
  std::vector<sock_filter> program_;
  bool refers_;
};

}  // namespace zero::sandbox
