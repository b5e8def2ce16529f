#include "child/retry.hpp"

#include "os/wait.hpp"

namespace zero::child {
namespace {

ExecLaunch next_attempt(ExecLaunch launch, const RunSummary& so_far) {
  Flags& flags = launch.flags;
  if (const std::optional<Money> cap = Money::parse(flags.get("max-cost").value_or("")); cap && so_far.cost)
    flags.set("max-cost", std::max(Money{1}, *cap - *so_far.cost));
  if (const std::optional<int64_t> cap = parse_count(flags.get("max-tokens").value_or("")))
    flags.set("max-tokens", std::max<int64_t>(1, *cap - so_far.tokens.total()));
  if (so_far.session_id.empty()) return launch;
  flags.remove("prompt file fields image init-session-id session-title approve")
      .set("resume", so_far.session_id);
  launch.input.clear();
  return launch;
}

RunSummary added_up(const RunSummary& earlier, RunSummary latest) {
  if (latest.session_id.empty()) latest.session_id = earlier.session_id;
  latest.tokens += earlier.tokens;
  latest.cost = known_sum(earlier.cost, latest.cost);
  return latest;
}

}  // namespace

void run_with_retries(const ExecLaunch& launch, RetryPolicy policy, RunSummary& total,
                      const EventHandler& on_event) {
  const Duration timeout = parse_duration(launch.flags.get("timeout").value_or("")).value_or(0ms);
  std::optional<os::Deadline> deadline;
  for (int64_t attempt = 1;; ++attempt) {
    const RunSummary earlier = total;
    ExecLaunch next = next_attempt(launch, earlier);
    if (policy.before_attempt && !policy.before_attempt(next)) return;
    if (deadline) next.flags.set("timeout", std::max(1ms, Duration(deadline->poll_timeout())));
    if (!deadline && timeout > 0ms) deadline = os::Deadline::after(timeout);
    {
      Exec exec(next, [&](const Event& event) {
        if (!std::holds_alternative<Text>(event)) total = added_up(earlier, exec.summary());
        on_event(event);
      });
      total = added_up(earlier, exec.wait());
    }
    const Duration delay = policy.backoff.next();
    const bool has_time = !deadline || Duration(deadline->poll_timeout()) - delay >= 1s;
    if (!policy.is_temporary(total) || attempt >= policy.attempts || !has_time) return;
    os::sleep_for(delay);
  }
}

}  // namespace zero::child
