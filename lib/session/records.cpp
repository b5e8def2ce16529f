#include "session/records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "base/error.hpp"
#include "base/version.hpp"
#include "session/message_json.hpp"

namespace zero::session {
namespace {

/// The records after `target`, up to the rewind at `sequence`.
struct Rewound {
  int64_t target;
  int64_t sequence;
  bool keeps_tasks;
};

std::vector<Rewound> rewinds_in(const Path& directory) {
  std::vector<Rewound> all;
  os::LogReader lines(log_in(directory));
  while (const std::optional<std::string_view> line = lines.next()) {
    const Json record = contains(*line, "\"session_rewind\"") ? json::parse_or_null(*line) : Json();
    if (json::text(record, "type") != "session_rewind") continue;
    const Json& payload = json::member(record, "payload");
    const int64_t target = json::count(payload, "targetSequence");
    all.push_back(
        {target, json::count(record, "sequence"), target == 0 && !json::flag(payload, "dropsTasks")});
  }
  return all;
}

/// Newest first, since a rewind that was itself taken back doesn't count.
std::vector<Rewound> in_force(const std::vector<Rewound>& all) {
  std::vector<Rewound> counted;
  for (auto rewind = all.rbegin(); rewind != all.rend(); ++rewind) {
    if (counted.empty() || rewind->sequence <= counted.back().target) counted.push_back(*rewind);
  }
  return counted;
}

bool sets_task(const Record& record) {
  return record.type == "run_start" ||
         (record.type == "message" && json::text(record.payload, "role") == "user" &&
          !is_aside(record.payload));
}

}  // namespace

RecordReader::RecordReader(const Path& directory) : path_(log_in(directory)), lines_(path_) {}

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

Strings read_live_records(const Path& directory, const RecordHandler& take, const RecordHandler& take_any) {
  std::vector<Rewound> all = rewinds_in(directory);
  const std::vector<Rewound> of_work = in_force(all);
  std::erase_if(all, std::mem_fn(&Rewound::keeps_tasks));
  const std::vector<Rewound> of_tasks = in_force(all);
  RecordReader reader(directory);
  reader.read([&](const Record& record) {
    if (take_any) take_any(record);
    const auto takes_it_back = [&](Rewound rewind) {
      return record.sequence > rewind.target && (record.sequence < rewind.sequence ||
                                                 (record.sequence == rewind.sequence && !rewind.keeps_tasks));
    };
    if (std::ranges::none_of(sets_task(record) ? of_tasks : of_work, takes_it_back)) take(record);
  });
  return reader.damage();
}

Path log_in(const Path& directory) {
  return directory / "events.jsonl";
}

}  // namespace zero::session
