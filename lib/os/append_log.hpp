#pragma once

#include <optional>
#include <string>
#include <string_view>
#include "base/line_buffer.hpp"
#include "base/path.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// A private file of lines that only grows. Each line is one write, so a crash can tear only the last.
/// It has one writer at a time: those who share a log hold a Lock for as long as they have it open.
class AppendLog {
 public:
  /// Creates the file, and its directories, if need be. A torn last line was never acknowledged, and is
  /// dropped.
  explicit AppendLog(Path path);

  /// Once this returns, the line survives the death of the process.
  void append(std::string line);
  /// Once this returns, all lines so far survive a loss of power.
  void sync();

  size_t size() const { return size_; }
  /// Without its ending; empty if there is none. It costs the same however long the log is.
  std::string last_line() const;

 private:
  size_t start_of_line_at(size_t offset) const;

  Path path_;
  Fd file_;
  size_t size_;
  bool name_synced_;
};

/// Reads the whole lines of a log, which may be growing, in bounded memory. It takes no lock.
class LogReader {
 public:
  /// A log that doesn't exist reads as empty.
  explicit LogReader(Path path, size_t offset = 0);

  /// Valid until the next call. Nothing at the end, where a later call may find more.
  std::optional<std::string_view> next();
  /// Where the next line starts.
  size_t offset() const { return read_ - lines_.rest().size(); }

 private:
  Path path_;
  Fd file_;
  LineBuffer lines_;
  size_t read_;
};

}  // namespace zero::os
