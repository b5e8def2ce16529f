#pragma once

#include <set>
#include <string>
#include <vector>
#include "broker/name_changes.hpp"
#include "undo/state.hpp"

namespace zero::undo {

/// Proof that someone else changed a file while a sandboxed command ran. The sandbox knows which names the
/// command removed or replaced, which covers the way that most editors save. A write through the host's mount
/// is not the command's either, but only root may watch a mount.
class OutsideWrites {
 public:
  /// Commands reach `roots` only through mounts of their own.
  void watch(const broker::NameChanges& names, const std::vector<Path>& roots);
  /// For a change that was made after `since`.
  bool includes(const Change& change, os::Time since);
  void stop();

 private:
  bool was_renamed_or_removed(const Change& change, os::Time since) const;
  void read_events();

  std::optional<broker::NameChanges> names_;
  os::Fd events_;  ///< kept from one command to the next, since closing it waits for the kernel
  bool is_watching_ = false;
  std::set<std::string> written_;  ///< file system ids, each with a file handle
};

}  // namespace zero::undo
