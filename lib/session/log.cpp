#include "session/log.hpp"

#include <nlohmann/json.hpp>
#include "base/error.hpp"
#include "os/random.hpp"

namespace zero::session {

/// All random, so that a few characters are enough to name a session.
std::string new_id() {
  return os::random_hex(16);
}

Log::Log(Store store, const std::string& id, const RecordSource& records)
    : store_(std::move(store)),
      lock_(store_.lock(id)),
      file_(log_in(store_.directory_of(id))),
      summary_(Summary::of_directory(store_.directory_of(id), records)) {
  if (summary_.status == "running") summary_.status = "killed";
}

Log::~Log() {
  try {
    if (changed_) store_.note(summary_, false);
  } catch (const Failure&) {
    // A listing reads the log of a session that the index lacks, or has as running.
  }
}

int64_t Log::append(const std::string& type, Json payload) {
  if (!std::exchange(changed_, true) && !summary_.updated_at.empty()) {
    Summary busy = summary_;
    busy.status = "running";
    store_.note(busy, true);
  }
  const int64_t sequence = summary_.events + 1;
  const std::string time = os::rfc3339(os::now());
  Json record{{"id", concat(id(), ":", sequence)},
              {"sessionId", id()},
              {"sequence", sequence},
              {"type", type},
              {"createdAt", time}};
  const Json& stored = record["payload"] = std::move(payload);
  file_.append(json::dump(record));
  summary_.add({sequence, type, time, stored});
  return sequence;
}

}  // namespace zero::session
