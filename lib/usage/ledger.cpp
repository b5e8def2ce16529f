#include "usage/ledger.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <map>
#include "base/error.hpp"
#include "base/wildcard.hpp"
#include "os/append_log.hpp"
#include "os/file.hpp"
#include "os/random.hpp"

namespace zero::usage {
namespace {

constexpr size_t max_damage_named = 10;

/// A file holds the offset, the entry and then estimates, a line each; or nothing between requests. The last
/// estimate counts.
std::optional<Reservation> read_reservation(const Path& path) {
  os::LogReader lines(path);
  Reservation reservation{.offset = static_cast<size_t>(parse_count(lines.next().value_or("")).value_or(0))};
  if (!reservation.entry.read_json(lines.next().value_or(""))) return std::nullopt;
  reservation.estimate = reservation.entry;
  for (LedgerEntry estimate; estimate.read_json(lines.next().value_or(""));) reservation.estimate = estimate;
  return reservation;
}

}  // namespace

Ledger::Ledger(const Path& data_directory) : directory_(data_directory / "usage") {
  if (data_directory.empty())
    throw Error(Exit::setup, "HOME is not set, so there is nowhere to keep the ledger");
}

Strings Ledger::months() const {
  Strings months;
  for (const os::DirectoryEntry& entry : os::list_directory(directory_)) {
    if (wildcard_match("[0-9][0-9][0-9][0-9]-[0-9][0-9].jsonl", entry.name))
      months.emplace_back(cut(entry.name, '.').first);
  }
  return months;
}

size_t Ledger::read(std::string_view month, size_t offset, const EntryHandler& take, Strings& damage) const {
  os::LogReader lines(file_of(month), offset);
  LedgerEntry entry;
  for (std::optional<std::string_view> line; (line = lines.next()); offset = lines.offset()) {
    if (entry.read_json(*line)) {
      take(entry);
    } else if (!line->empty() && damage.size() < max_damage_named) {
      damage.push_back(concat(file_of(month), " has a damaged line at byte ", offset, ", which was skipped"));
    }
  }
  return offset;
}

os::Lock Ledger::lock() const {
  return os::Lock::take(directory_ / "lock");
}

void Ledger::append(const std::vector<LedgerEntry>& entries) const {
  std::map<std::string_view, Strings> lines_by_month;
  for (const LedgerEntry& entry : entries) lines_by_month[entry.month()].push_back(entry.to_json());
  for (const auto& [month, lines] : lines_by_month) {
    os::AppendLog log(file_of(month));
    log.append(join(lines, "\n"));
    log.sync();
  }
}

size_t Ledger::size_of(std::string_view month) const {
  return os::AppendLog(file_of(month)).size();
}

std::vector<LedgerEntry> Ledger::collect_reservations() const {
  std::vector<LedgerEntry> living;
  for (const os::DirectoryEntry& file : os::list_directory(directory_ / "reserved")) {
    const Path path = directory_ / "reserved" / file.name;
    const bool alive = os::Lock::is_held(path);
    if (std::optional<Reservation> reservation = read_reservation(path)) {
      alive ? living.push_back(std::move(reservation->entry)) : charge(*reservation);
    }
    if (!alive) unlink(path.c_str());
  }
  return living;
}

/// Its owner may have died between settling it and clearing it.
void Ledger::charge(const Reservation& left) const {
  bool settled = false;
  Strings damage;
  read(
      left.entry.month(), left.offset,
      [&](const LedgerEntry& entry) { settled |= entry.request == left.entry.request; }, damage);
  if (!settled) append({left.estimate});
}

Path Ledger::new_reservation_file() const {
  return directory_ / "reserved" / os::random_hex(16);
}

ReservationFile::ReservationFile(Path path)
    : path_(std::move(path)),
      alive_(os::Lock::take(path_)),
      file_(os::open_private_file(path_, O_WRONLY | O_APPEND)) {}

ReservationFile::~ReservationFile() {
  if (!holding_) unlink(path_.c_str());
}

void ReservationFile::hold(const Reservation& reservation, bool durably) {
  clear();
  os::write_all(file_.get(),
                concat(reservation.offset, "\n", reservation.entry.to_json(), "\n",
                       reservation.estimate.to_json(), "\n"),
                path_.native());
  holding_ = true;
  if (!durably) return;
  if (fdatasync(file_.get()) != 0) throw SystemError(concat("cannot sync ", path_));
  os::sync_directory(AT_FDCWD, path_.parent_path());
}

void ReservationFile::revise(const LedgerEntry& estimate) {
  if (holding_) os::write_all(file_.get(), estimate.to_json() + '\n', path_.native());
}

void ReservationFile::clear() {
  if (holding_ && ftruncate(file_.get(), 0) != 0) throw SystemError(concat("cannot write ", path_));
  holding_ = false;
}

}  // namespace zero::usage
