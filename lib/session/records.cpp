#include "session/records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "base/error.hpp"
#include "base/version.hpp"

namespace zero::session {
namespace {

/// The records after `target`, up to the rewind at `sequence`.
struct Rewound {
  int64_t target;
  int64_t sequence;
};

/// Newest first, since a rewind that was itself taken back doesn't count.
std::vector<Rewound> rewinds_in_force(const Path& folder) {
  std::vector<Rewound> all;
  os::LogReader lines(log_in(folder));
  while (const std::optional<std::string_view> line = lines.next()) {
    const Json record = contains(*line, "\"session_rewind\"") ? json::parse_or_null(*line) : Json();
    if (json::text(record, "type") != "session_rewind") continue;
    all.push_back(
        {json::count(json::member(record, "payload"), "targetSequence"), json::count(record, "sequence")});
  }
  std::vector<Rewound> in_force;
  for (auto rewind = all.rbegin(); rewind != all.rend(); ++rewind) {
    if (in_force.empty() || rewind->sequence <= in_force.back().target) in_force.push_back(*rewind);
  }
  return in_force;
}

}  // namespace

RecordReader::RecordReader(const Path& folder) : path_(log_in(folder)), lines_(path_) {}

void RecordReader::read(const RecordHandler& take) {
  while (const std::optional<std::string_view> line = lines_.next()) {
    ++line_number_;
    const Json parsed = json::parse_or_null(*line);
    const Record record{json::count(parsed, "sequence"), json::text(parsed, "type"),
                        json::text(parsed, "createdAt"), json::member(parsed, "payload")};
    refuse_if_newer(path_.native(), json::count(record.payload, "version"), format_version);
    if (record.sequence > 0 && !record.type.empty()) {
      take(record);
    } else if (!trim(*line).empty()) {
      damage_.push_back(concat(path_, ", line ", line_number_, " is damaged, and was skipped"));
    }
  }
}

Strings read_live_records(const Path& folder, const RecordHandler& take) {
  const std::vector<Rewound> rewinds = rewinds_in_force(folder);
  RecordReader reader(folder);
  reader.read([&](const Record& record) {
    const auto takes_it_back = [&](Rewound rewind) {
      return record.sequence > rewind.target && record.sequence <= rewind.sequence;
    };
    if (std::ranges::none_of(rewinds, takes_it_back)) take(record);
  });
  return reader.damage();
}

Path log_in(const Path& folder) {
  return folder / "events.jsonl";
}

}  // namespace zero::session
