#pragma once

#include "os/file.hpp"

namespace zero::sandbox {

/// The directory of files that we write for commands to read: stand-ins, and git's extra rules. Each is new
/// and has a name of its own, so nothing that a command has done to the directory can misdirect a write.
class SharedFiles {
 public:
  explicit SharedFiles(const Path& directory);

  /// Returns the new file's name. It takes the mode and the time of `model`, if that exists, since ssh and
  /// libpq check the mode and make checks the time.
  std::string add(std::string_view content, const Path& model = {});

 private:
  os::Fd directory_;
};

}  // namespace zero::sandbox
