#pragma once

#include "os/fd.hpp"
#include "os/file.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// The version of the kernel's Landlock interface; 0 if it has none.
int landlock_abi();
constexpr int abi_with_truncation = 3;
constexpr int abi_with_signal_scope = 6;

/// A Landlock ruleset. It allows listing every directory, and whatever is granted here. Whoever enforces it
/// also can't trace processes outside, read their memory or environment or, given the ABI, signal them.
class Ruleset {
 public:
  Ruleset();

  /// `treatment` applies to the file, or to all that is ever beneath the directory. Rights only add up.
  void grant(const os::Fd& file, Treatment treatment) const;
  /// Does nothing if there is no such path.
  void grant(const Path& path, Treatment treatment) const;
  /// Restricts the calling process and its descendants.
  void enforce() const;

 private:
  os::Fd fd_;
};

}  // namespace zero::sandbox
