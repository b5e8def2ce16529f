#pragma once

#include <set>
#include <string>
#include <vector>
#include "base/path.hpp"
#include "os/fd.hpp"

namespace zero::undo {

/// Proof that someone else wrote a file while a sandboxed command ran. Such a command has mounts of its own,
/// so a write through the host's mount is not its work. Only root may watch a mount; for others this finds
/// nothing.
class OutsideWrites {
 public:
  void watch(const std::vector<Path>& roots);
  /// Whether the file that is at `path` now has been written since watch().
  bool includes(const Path& path);
  void stop();

 private:
  void read_events();

  os::Fd events_;  ///< kept from one command to the next, since closing it waits for the kernel
  bool is_watching_ = false;
  std::set<std::string> written_;  ///< file system ids, each with a file handle
};

/// Whether some process has the file open for writing now. That can't be told of another user's file.
bool is_open_for_writing(const Path& path);

}  // namespace zero::undo
