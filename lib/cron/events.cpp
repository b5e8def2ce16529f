#include "cron/events.hpp"

#include "base/backoff.hpp"
#include "base/encoding.hpp"
#include "os/append_log.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"

namespace zero::cron {
namespace {

constexpr int64_t most_queued = 10'000;
constexpr size_t key_digits = 32;
constexpr size_t kept_keys = 20'000;
/// With the pauses between them, these tries last for over a day. One bad event must not block the rest for
/// good.
constexpr int64_t most_tries_of_event = 32;

/// The latest key is stored in the job, so that it is accepted by the same write as its event. It moves to
/// the log before the next one takes its place.
bool claim_key(Job& job, const Path& log_file, const std::string& key) {
  const std::string digest = sha256_hex(key).substr(0, key_digits);
  const std::string known = os::read_small_file(log_file, 16 * MiB).value_or("");
  if (digest == job.queue.latest_key || contains(known, digest + '\n')) return false;
  constexpr size_t kept_size = kept_keys * (key_digits + 1);
  if (known.size() > 2 * kept_size) os::write_private_file(log_file, known.substr(kept_size));
  if (const std::string earlier = std::exchange(job.queue.latest_key, digest); !earlier.empty()) {
    os::AppendLog log(log_file);
    log.append(earlier);
    log.sync();
  }
  return true;
}

}  // namespace

std::optional<int64_t> enqueue(const JobStore& store, const std::string& id, std::string_view payload,
                               const std::string& key) {
  std::optional<int64_t> number;
  const auto add = [&](Job& job) {
    if (!key.empty() && !claim_key(job, store.directory_of(id) / "keys", key)) return;
    if (job.queue.size() >= most_queued)
      throw Error(Exit::try_later, concat("job ", job.label(), " has ", most_queued,
                                          " events queued already; see zero cron runs ", job.label()));
    number = ++job.queue.added;
    os::write_private_file(payload_file(store, id, *number), payload);
  };
  if (!store.update(id, add)) throw Error(Exit::usage, concat("job ", id, " has just been removed"));
  return number;
}

Path payload_file(const JobStore& store, const std::string& id, int64_t event) {
  return store.directory_of(id) / "payloads" / concat(event);
}

void settle_event(Job& job, const RunRecord& record, bool agent_has_acted) {
  const bool may_pass =
      record.went_wrong() &&
      (record.attempts == 0 || record.status == RunStatus::interrupted || record.exit == Exit::try_later ||
       record.exit == Exit::setup || record.exit == Exit::budget);
  if (may_pass && !agent_has_acted && ++job.queue.tries < most_tries_of_event) {
    job.queue.taken = record.event - 1;
    job.queue.not_before = job.queue.not_before.value_or(record.moment()) +
                           duration_cast<std::chrono::seconds>(Backoff{1min, 1h}.after(job.queue.tries));
  } else {
    job.queue.tries = 0;
    job.queue.not_before.reset();
  }
}

}  // namespace zero::cron
