#include "daemon/pool.hpp"

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "base/utf8.hpp"
#include "child/retry.hpp"
#include "os/wait.hpp"
#include "session/log.hpp"
#include "session/progress.hpp"

namespace zero::daemon {
namespace {

constexpr int64_t attempts_in_a_row = 3;
/// A run that brings the host down must not do so for ever.
constexpr int64_t most_attempts = 50;
constexpr Duration pause_after_outage = 30s;
/// The agent of a daemon that was killed has half a second to end.
constexpr Duration time_for_orphan = 10s;
constexpr size_t most_early_warnings = 20;
constexpr size_t max_reason_size = KiB;

bool is_cut_off(Exit exit) {
  return exit == Exit::try_later || exit > exit_for_signal(0);
}

/// A worker gets its flags through a pipe, so the prompt shows in no process listing.
void give_task(const Run& run, child::ExecLaunch& launch) {
  launch.flags = run.flags;
  launch.flags.set(run.continues_session ? "resume" : "init-session-id", run.session);
  launch.flags.set("prompt", run.prompt);
  launch.input = run.input;
}

}  // namespace

Pool::Pool(const Places& places, size_t size, child::ExecFunction exec, os::Environment environment,
           config::Warn log)
    : queue_(places.queue(), log),
      sessions_(places.data),
      size_(size),
      log_(std::move(log)),
      processes_(
          {.most = size, .environment = std::move(environment), .exec = std::move(exec), .warn = log_}) {}

std::shared_ptr<Run> Pool::submit(Run run) {
  if (is_draining_) throw Error(Exit::try_later, "the daemon is stopping");
  const std::string earlier = run.flags.get("resume").value_or("");
  run.continues_session = run.flags.get("resume") || run.flags.get("continue");
  if (run.continues_session) {
    run.session = earlier.empty() ? sessions_.latest_in(run.directory) : sessions_.resolve(earlier);
  } else {
    run.session = run.flags.get("init-session-id").value_or(session::new_id());
    if (!session::is_valid_id(run.session))
      throw Error(Exit::usage, "--init-session-id takes up to 128 letters, digits, - and _");
    if (std::filesystem::exists(sessions_.directory_of(run.session)) ||
        std::ranges::find(queue_.runs(), run.session, &Run::session) != queue_.runs().end())
      throw Error(Exit::usage,
                  concat("the session ", run.session, " exists already; go on with it by --resume"));
    run.log_start = 0;
  }
  run.flags.remove("resume continue init-session-id no-stdin");
  has_changed_ = true;
  return queue_.add(std::move(run));
}

void Pool::dispatch() {
  while (os::wait_until([this] { return has_changed_; })) {
    has_changed_ = false;
    std::erase_if(workers_, [](const auto& entry) { return entry.second.has_ended(); });
    std::set<std::string_view> busy;  // runs of one session take turns
    for (const std::shared_ptr<Run>& run : queue_.runs()) {
      if (is_draining_ || workers_.size() >= size_) break;
      if (!run->exit && busy.insert(run->session).second && !workers_.contains(run->name))
        workers_.try_emplace(run->name, [this, run] { work_on(*run); });
    }
  }
}

void Pool::work_on(Run& run) {
  run.is_running = true;
  try {
    run_agent(run);
  } catch (const Stop&) {
    throw;
  } catch (const std::exception& error) {
    const auto* known = dynamic_cast<const Error*>(&error);
    finish(run, known ? known->exit() : Exit::failure, error.what());
  }
}

void Pool::run_agent(Run& run) {
  const Path session = sessions_.directory_of(run.session);
  sessions_.await_idle(run.session, time_for_orphan);
  if (run.has_started && !std::filesystem::exists(session))
    throw Error(concat("its session ", run.session, " was removed, so it can't be resumed"));
  // An agent could have put a link in its place while the run waited.
  if (std::error_code gone; std::filesystem::canonical(run.directory, gone) != run.directory)
    throw Error(Exit::usage, concat("its directory ", run.directory, " is gone"));
  if (!run.log_start) {
    run.log_start = session::end_of_log(session);
    queue_.save(run, true);
  }
  const session::Progress earlier = session::Progress::of(session, *run.log_start);
  if (earlier.exit && !is_cut_off(*earlier.exit))
    return finish(run, *earlier.exit, json::text(*earlier.end, "reason"));
  if (earlier.runs >= most_attempts) throw Error(concat("it was cut off ", most_attempts, " times"));

  child::RunSummary total{.tokens = earlier.tokens, .cost = earlier.cost};
  bool opens_session = false;
  bool is_open = false;
  run.restarts = earlier.runs - 1;
  const auto has_task = [&] { return session::Progress::of(session, *run.log_start).has_task; };
  const auto before_attempt = [&](child::ExecLaunch& launch) {
    if (total.exit == Exit::try_later && is_open) os::sleep_for(pause_after_outage);
    ++run.restarts;
    is_open = false;
    opens_session = !has_task();
    if (opens_session) {
      give_task(run, launch);
    } else {
      launch.flags.remove("file image session-title worktree worktree-dir").set("resume", run.session);
    }
    return true;
  };
  const auto is_temporary = [&](const child::RunSummary& result) {
    // The agent of a daemon that was killed lives a moment longer, and may open the session first.
    if (result.exit == Exit::usage) return opens_session && !is_open && has_task();
    // Whoever sets --max-retries has said how long an outage is to be waited out.
    return is_cut_off(result.exit) &&
           !(result.exit == Exit::try_later && is_open && run.flags.get("max-retries"));
  };
  const auto take = [&](const child::Event& event) {
    run.pid = total.pid;
    const auto* warning = std::get_if<event::Warning>(&event);
    if (warning && !run.has_started && run.warnings.size() < most_early_warnings)
      run.warnings.emplace_back(utf8::head(warning->message, max_reason_size));
    is_open |= std::holds_alternative<child::Started>(event);
    if (is_open && !std::exchange(run.has_started, true)) queue_.save(run, false);
    if (!std::holds_alternative<child::Text>(event)) ++run.events;
  };
  child::run_with_retries({.flags = run.flags, .directory = run.directory, .workers = &processes_},
                          {attempts_in_a_row, {100ms}, is_temporary, before_attempt}, total, take);
  finish(run, total.exit, total.reason);
}

/// The session's log holds the end of a run that started, and one that didn't can safely start again. So only
/// an end that no session knows of need be synced.
void Pool::finish(Run& run, Exit exit, const std::string& reason) {
  run.exit = exit;
  run.reason = utf8::head(reason, max_reason_size);
  run.is_running = false;
  run.prompt = run.input = {};
  run.flags = {};
  run.prompt.shrink_to_fit();
  run.input.shrink_to_fit();
  has_changed_ = true;
  log_(concat("run ", run.name, " session=", run.session, " exit=", static_cast<int>(exit),
              reason.empty() ? "" : ": ", run.reason));
  try {
    std::error_code absent;
    const uintmax_t size =
        std::filesystem::file_size(session::log_in(sessions_.directory_of(run.session)), absent);
    run.log_end = absent ? 0 : size;
    queue_.save(run, exit != Exit::done);
  } catch (const Error& error) {
    log_(concat("the end of run ", run.name, " cannot be recorded: ", error.what()));
  }
}

void Pool::cancel(Run& run) {
  if (run.exit) return;
  workers_.erase(run.name);
  // It may have ended by itself just now.
  const session::Progress last =
      run.log_start ? session::Progress::of(sessions_.directory_of(run.session), *run.log_start)
                    : session::Progress();
  if (last.exit && !is_cut_off(*last.exit)) return finish(run, *last.exit, json::text(*last.end, "reason"));
  finish(run, exit_for_signal(SIGTERM), "it was cancelled");
}

void Pool::drain(os::Deadline deadline) {
  is_draining_ = true;
  os::wait_until([this] { return workers_.empty(); }, deadline);
}

}  // namespace zero::daemon
