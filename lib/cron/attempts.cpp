#include "cron/attempts.hpp"

#include <algorithm>
#include "config/folders.hpp"
#include "os/atomic_file.hpp"
#include "os/temp_folder.hpp"
#include "os/wait.hpp"

namespace zero::cron {
namespace {

/// A flag as the next attempt should get it; empty if not at all.
std::string flag_after(const Record& record, const std::string& flag) {
  const auto [name, value] = cut(flag, '=');
  if (name == "--image" && !record.session.empty()) return "";
  if (const std::optional<Money> cap = Money::parse(value); cap && name == "--max-cost")
    return concat(name, "=",
                  Money{std::max<int64_t>(1, cap->nanos - record.cost.value_or(Money()).nanos)}.shown());
  if (const std::optional<int64_t> cap = parse_count(value); cap && name == "--max-tokens")
    return concat(name, "=", std::max<int64_t>(1, *cap - record.tokens));
  return flag;
}

Strings arguments_for(const Job& job, const Record& record, Duration time_left) {
  Strings arguments{"--job", job.label(), concat("--timeout=", time_left.count(), "ms")};
  if (record.session.empty()) {
    arguments.insert(arguments.end(), {"--session-title", "cron:" + job.id});
  } else {
    arguments.insert(arguments.end(), {"--resume", record.session});
  }
  for (const std::string& flag : exec_arguments(job.spec)) {
    if (std::string next = flag_after(record, flag); !next.empty()) arguments.push_back(std::move(next));
  }
  return arguments;
}

child::Summary attempt(const child::Launch& launch, Record& record,
                       const std::function<void(const Json&)>& on_event) {
  ++record.attempts;
  const Record before = record;
  child::Exec exec(launch);
  exec.on_event = [&](const Json& event) {
    const child::Summary& so_far = exec.summary();
    if (!so_far.session_id.empty()) record.session = so_far.session_id;
    record.tokens = before.tokens + so_far.tokens;
    if (so_far.cost) record.cost = Money{before.cost.value_or(Money()).nanos + so_far.cost->nanos};
    on_event(event);
  };
  return exec.wait();
}

}  // namespace

child::Summary run_agent(const Job& job, const os::Environment& environment, const std::string& input,
                         Record& record, const std::function<void(const Json&)>& on_event) {
  const os::Deadline deadline = os::Deadline::after(job.spec.timeout);
  Duration time_left = job.spec.timeout;
  // The prompt goes in a file, since arguments show in process listings. The file is beside the sessions,
  // since a job may be there to explain why /tmp is full.
  os::Environment beside_sessions;
  beside_sessions.set("TMPDIR", config::Folders(environment).data);
  os::TempFolder temp(beside_sessions);
  const Path prompt_file = temp.path() / "prompt";
  os::write_private_file(prompt_file, job.spec.prompt);
  for (Duration delay = job.spec.retry_delay;; delay *= 2) {
    child::Launch launch{arguments_for(job, record, time_left), environment, job.spec.folder};
    if (record.session.empty()) {
      launch.arguments.push_back(concat("--file=", prompt_file));
      launch.input = input;
    }
    child::Summary summary = attempt(launch, record, on_event);
    time_left = Duration(deadline.poll_timeout()) - delay;
    if (summary.exit != Exit::try_later || record.attempts > job.spec.retries || time_left < 1s)
      return summary;
    os::sleep_for(delay);
  }
}

}  // namespace zero::cron
