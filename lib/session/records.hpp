#pragma once

#include <functional>
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "os/append_log.hpp"

namespace zero::session {

constexpr int format_version = 1;

/// A line of a session's events.jsonl. The Go program wrote the same envelope.
struct Record {
  int64_t sequence;
  const std::string& type;
  const std::string& created_at;
  const Json& payload;
};

using RecordHandler = std::function<void(const Record&)>;

/// Reads the log of the session in a directory. It takes no lock, so the session may be running.
class RecordReader {
 public:
  explicit RecordReader(const Path& directory);

  /// The records that have come since the last call. One from a newer zero is an Error (Exit::setup).
  void read(const RecordHandler& take);
  /// A sentence for each line so far that was not a record. A torn last line is no damage.
  const Strings& damage() const { return damage_; }

 private:
  Path path_;
  os::LogReader lines_;
  size_t line_number_ = 0;
  Strings damage_;
};

/// The records that no rewind has taken back. A rewind of the whole session leaves the user's tasks, the
/// starts of their runs, and its own record. Gives the damage. `take_any` gets all the records, to spare a
/// second reading.
Strings read_live_records(const Path& directory, const RecordHandler& take,
                          const RecordHandler& take_any = {});

/// Hands on all the records of a session.
using RecordSource = std::function<void(const RecordHandler&)>;

Path log_in(const Path& directory);

}  // namespace zero::session
