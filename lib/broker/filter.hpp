#pragma once

#include <linux/filter.h>

#include <vector>

#include "broker/rights.hpp"
#include "os/fd.hpp"

namespace zero::broker {

bool has_seccomp();
/// Whether a command can have a supervisor. It can't inside a sandbox or container that has one of its own.
bool can_refer_calls();

/// For a program outside the sandbox: refers the calling process's opens for reading, and nothing else.
/// Returns where they arrive.
os::Fd refer_only_reads();

/// The seccomp program of a sandbox, compiled once. It refers to a supervisor the calls that it can't judge
/// by their arguments alone. Without namespaces there are more of those.
class Filter {
 public:
  explicit Filter(const FilterOptions& options);

  /// Restricts the calling process. Returns where the referred calls arrive, if any can. Where none can, as
  /// inside another such sandbox, what would have been judged is refused.
  os::Fd install() const;
  /// A sendmsg with this as its fourth argument is not referred, so that it can carry that descriptor to the
  /// supervisor. The kernel ignores the argument, and the number is gone once the command has been executed.
  uint64_t pass() const { return pass_; }

 private:
  FilterOptions options_;
  uint64_t pass_;
  std::vector<sock_filter> program_;
};

}  // namespace zero::broker
