#pragma once

#include <string>
#include <string_view>

#include "base/path.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// A private file of lines that only grows. Each line is one write, so a crash can tear only the last.
class AppendLog {
 public:
  /// Creates the file, and its folders, if need be.
  explicit AppendLog(Path path);

  /// Once this returns, the line survives the death of the process.
  void append(std::string line);
  /// Once this returns, all lines so far survive a loss of power.
  void sync();

 private:
  Path path_;
  Fd file_;
  bool name_synced_ = false;
};

}  // namespace zero::os
