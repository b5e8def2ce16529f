#include "gateway/worker.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "child/retry.hpp"
#include "config/directories.hpp"
#include "os/append_log.hpp"
#include "os/temp_directory.hpp"
#include "os/wait.hpp"
#include "session/progress.hpp"
#include "session/records.hpp"
#include "session/store.hpp"

namespace zero::gateway {
namespace {

/// With the pauses between them, this rides out four minutes of a provider's outage.
constexpr int64_t most_runs = 9;

/// The owner continues the channel's session. Anyone else gets a new one, and so none of the owner's history.
std::string session_of(const GatewayTask& task) {
  const bool continues = task.tier == Tier::owner && !task.field("channel_id").empty();
  const Json key =
      continues ? Json{"channel", task.field("source"), task.field("channel_id")} : Json{"task", task.id};
  return concat("gateway-", tier_names.of(task.tier), "-", sha256_hex(json::dump(key)).substr(0, 24));
}

/// All that a tier may do is decided here.
child::Flags flags_for(Tier tier, Level autonomy) {
  child::Flags flags;
  if (tier == Tier::owner) return flags.set("auto", autonomy);
  flags.add_switch("impersonal").add_switch("untrusted-input");
  if (tier == Tier::guest) flags.set("enabled-tools", "read_file,list_directory,grep,give_up");
  return flags.set("auto", std::min(autonomy, tier == Tier::team ? Level::low : Level::read));
}

/// The reason for a failure may reveal details of the host, so only the owner gets it.
std::string result_of(const child::RunSummary& summary, Tier tier) {
  const std::string answer(trim(summary.answer));
  if (summary.exit == Exit::done) return answer.empty() ? "The task is done." : answer;
  const std::string reason = tier == Tier::owner             ? summary.reason
                             : summary.exit == Exit::blocked ? "it needs a permission that only the owner has"
                                                             : "the owner can see why";
  return concat("The task was not completed: ", reason, answer.empty() ? "" : "\n\n", answer);
}

/// The attempts are counted in the task's record and the log decides whether to resume, since the bridge
/// itself may have been killed between two attempts. `task` must be a copy, as its entry may be closed
/// meanwhile.
child::RunSummary run_task(const QueuedTask& task, const WorkerContext& workplace, TaskQueue& spool,
                           const config::Warn& log) {
  if (task.runs >= most_runs) return {.reason = concat("it was interrupted ", most_runs, " times")};
  const std::string session = session_of(task.task);
  const Path directory =
      session::Store(config::Directories(workplace.environment).data).directory_of(session);
  os::TempDirectory empty(workplace.environment);
  child::Flags flags = flags_for(task.task.tier, workplace.autonomy);
  flags.set("job", "gateway").set("cwd", task.task.tier == Tier::guest ? empty.path() : workplace.directory);

  bool may_lose_race = false;
  const auto before_attempt = [&](child::ExecLaunch& launch) {
    QueuedTask* entry = spool.find(task.task.id);
    if (!entry || entry->reply) return false;
    const bool resumes = entry->runs > 0 && session::Progress::of(directory, entry->log_offset).has_task;
    const bool opens_session = !session::Progress::of(directory, 0).has_task;
    // The agent of a bridge that was killed lives a moment longer, and may open the session first.
    may_lose_race = opens_session && entry->runs > 0;
    if (entry->runs++ == 0) entry->log_offset = static_cast<int64_t>(session::end_of_log(directory));
    spool.save(*entry);
    log(concat(task.label(), resumes ? ": resuming" : ": starting", " in session ", session));
    launch.flags.remove("resume").set(opens_session ? "init-session-id" : "resume", session);
    launch.input = resumes ? "" : task.task.field("task");
    return true;
  };
  const auto is_temporary = [&](const child::RunSummary& run) {
    if (run.exit != Exit::done)
      log(concat(task.label(), ": exit ", static_cast<int>(run.exit), ": ", run.reason));
    return run.exit == Exit::try_later || run.exit >= exit_for_signal(0) ||
           (may_lose_race && run.exit == Exit::usage && run.session_id.empty());
  };
  child::RunSummary total;
  child::run_with_retries(
      {flags, workplace.environment},
      {most_runs - task.runs, {.first = 1s, .failures = task.runs}, is_temporary, before_attempt}, total,
      [&](const child::Event& event) {
        if (const auto* warning = std::get_if<event::Warning>(&event))
          log(concat(task.label(), ": ", warning->message));
      });
  return total;
}

std::string result_for(const QueuedTask& entry, const WorkerContext& workplace, TaskQueue& spool,
                       const config::Warn& log) {
  if (trim(utf8::without_bom(entry.task.field("task"))).empty()) return "The task has no text.";
  try {
    return result_of(run_task(entry, workplace, spool, log), entry.task.tier);
  } catch (const Error& error) {
    log(concat(entry.label(), ": exit 1: ", error.what()));
    return result_of({.reason = error.what()}, entry.task.tier);
  }
}

}  // namespace

void run_tasks(Tier tier, const WorkerContext& workplace, TaskQueue& spool, const config::Warn& log) {
  const auto next = [&] {
    return std::ranges::find_if(
        spool.open(), [&](const QueuedTask& entry) { return entry.task.tier == tier && !entry.reply; });
  };
  while (true) {
    os::wait_until([&] { return next() != spool.open().end() && next()->ack != QueuedTask::Ack::untried; });
    spool.gather_results();  // a bridge that was killed may have left this task's result
    if (next() == spool.open().end() || next()->ack == QueuedTask::Ack::untried) continue;
    const QueuedTask entry = *next();
    const std::string result = result_for(entry, workplace, spool, log);
    if (const QueuedTask* open = spool.find(entry.task.id); open && !open->reply)
      spool.write_result(entry.task.id, result);
    spool.gather_results();
  }
}

}  // namespace zero::gateway
