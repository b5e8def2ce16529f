#pragma once

#include <optional>

#include "base/path.hpp"
#include "os/clock.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// An exclusive kernel lock on a file. It ends with this object or with the process, so it can't go stale.
class Lock {
 public:
  /// Creates the file, and its directories, if need be. Nothing if another holds it until the deadline.
  static std::optional<Lock> try_take(const Path& path, Deadline deadline = Deadline::after(0ms));
  /// For locks that are held briefly. Throws an Error with Exit::try_later after a long wait.
  static Lock take(const Path& path);
  /// A lock that any number may hold at once, to show that they are there. No one may take() the same file.
  static Lock share(const Path& path);
  /// The right to replace, create or remove the file at a canonical `path`, among all who ask for it here. It
  /// is a lock on the file's directory, so it leaves nothing there and outlasts a rename. Nothing if that
  /// directory is missing or can't be locked. Take several in the order of their paths. Throws as take()
  /// does.
  static std::optional<Lock> take_name(const Path& path);
  /// Whether some process holds it now. Asking disturbs no one who is taking it. For a directory, whether any
  /// of its names is held.
  static bool is_held(const Path& path);

 private:
  explicit Lock(Fd file) : file_(std::move(file)) {}
  Fd file_;
};

}  // namespace zero::os
