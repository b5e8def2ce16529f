#include "session/log.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/random.hpp"

namespace zero::session {

Log::Log(const Path& data_folder)
    : id_(concat("zero_", os::format_time(os::now(), "%Y%m%d%H%M%S"), "_", os::random_hex(8))),
      file_(data_folder / "sessions" / id_ / "events.jsonl") {}

void Log::append(std::string_view type, Json payload) {
  ++sequence_;
  Json record{{"id", concat(id_, ":", sequence_)},
              {"sessionId", id_},
              {"sequence", sequence_},
              {"type", type},
              {"createdAt", os::rfc3339(os::now())}};
  record["payload"] = std::move(payload);
  file_.append(json::dump(record));
}

}  // namespace zero::session
