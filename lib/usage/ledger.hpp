#pragma once

#include <functional>
#include "base/text.hpp"
#include "os/lock.hpp"
#include "usage/entry.hpp"

namespace zero::usage {

using EntryHandler = std::function<void(const LedgerEntry&)>;

/// A request that is under way. Until it is settled, it counts against the caps at the most that it can cost.
struct Reservation {
  LedgerEntry entry;
  LedgerEntry estimate;  ///< what it is charged if its run is killed
  size_t offset;         ///< the entry that settles it will lie beyond this, in the file of its month
};

/// What all runs have spent, in $DATA/usage: a file for each month, apart from the sessions. A run keeps its
/// reservation in a file that it has locked, so the kernel tells which were left by the dead.
class Ledger {
 public:
  /// An empty `data_directory` is an Error (Exit::setup).
  explicit Ledger(const Path& data_directory);

  /// As in "2026-12", oldest first.
  Strings months() const;
  Path file_of(std::string_view month) const { return directory_ / concat(month, ".jsonl"); }
  /// Reads a month's entries from `offset` on, and gives the new offset. Damaged lines are added to `damage`.
  size_t read(std::string_view month, size_t offset, const EntryHandler& take, Strings& damage) const;

  /// Hold this for all that follows.
  os::Lock lock() const;
  void append(const std::vector<LedgerEntry>& entries) const;
  size_t size_of(std::string_view month) const;
  /// Those of living runs. What a dead one left is charged at its estimate.
  std::vector<LedgerEntry> collect_reservations() const;
  Path new_reservation_file() const;

 private:
  void charge(const Reservation& left) const;

  Path directory_;
};

/// The file in which one run keeps its reservation. Use it under the ledger's lock.
class ReservationFile {
 public:
  explicit ReservationFile(Path path);
  ~ReservationFile();

  void hold(const Reservation& reservation, bool durably);
  /// Replaces the estimate. This needs no lock.
  void revise(const LedgerEntry& estimate);
  /// Nor does this, for a request that was never made.
  void clear();

 private:
  Path path_;
  os::Lock alive_;
  os::Fd file_;
  bool holding_ = false;
};

}  // namespace zero::usage
