#pragma once

#include <map>
#include <set>

#include "base/path.hpp"
#include "mask/masker.hpp"

namespace zero::sandbox {

/// The secrets on the command lines of the host's processes. Masking a command's output is not enough for
/// them, since `ps | cut` or `ps | rev` would change them first. So /proc gives commands a masked copy.
class HostArguments {
 public:
  /// `masker` is the run's.
  explicit HostArguments(mask::Masker& masker) : masker_(masker) {}

  /// Has the run mask them from now on, wherever they appear.
  void learn();
  /// Looks at the processes anew, and brings the next two up to date.
  void survey();
  /// The content of each cmdline file that holds a secret, with what it reads as.
  const std::map<std::string, std::string>& masked() const { return masked_; }
  /// The same by path. Each thread of a process has two such files.
  std::map<Path, std::string> stand_ins() const;

 private:
  mask::Masker& masker_;
  /// What survey() learns stays out of the run's masker, or a test server's made-up password would be masked
  /// in the source that it comes from.
  mask::Masker own_masker_;
  std::set<std::string> kernel_threads_;
  std::set<std::string> harmless_;
  std::map<std::string, std::string> masked_;
  std::map<std::string, std::string> masked_by_process_;
};

}  // namespace zero::sandbox
