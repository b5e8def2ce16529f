#pragma once

#include "os/clock.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// Detects other programs that write to a file. While the lease lasts, one that opens the file for writing
/// has to wait. No lease is possible on another user's file or on some file systems, and then nothing is
/// detected.
class ReadLease {
 public:
  /// `file` is open only for reading. This waits until the deadline for those that have it open for writing.
  ReadLease(const Fd& file, Deadline deadline);
  ReadLease(const ReadLease&) = delete;
  ReadLease& operator=(const ReadLease&) = delete;
  ~ReadLease();

  /// Whether one still had it open at the deadline.
  bool has_writer() const { return has_writer_; }
  bool has_waiting_writer() const;

 private:
  const Fd& file_;
  bool is_held_ = false;
  bool has_writer_ = false;
};

}  // namespace zero::os
