#include "gateway/lanes.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "os/wait.hpp"

namespace zero::gateway {
namespace {

constexpr size_t longest_lease = 256;

/// The gateway may say 200 and still refuse.
bool accepts_result(const HttpResult& answer) {
  const Json body = json::parse_or_null(answer.body);
  const auto says = [&](const char* key) {
    const Json& value = json::member(body, key);
    return !value.is_null() && value != false && value != Json("");
  };
  return answer.is_ok() && json::member(body, "ok") != false && !says("error") && !says("errcode");
}

bool is_worth_resending(const HttpResult& answer) {
  constexpr int passing[]{401, 403, 408, 425, 429};
  return answer.status / 100 == 4 ? std::ranges::count(passing, answer.status) > 0 : !answer.is_ok();
}

}  // namespace

/// An entry's pause is seen to have passed at the bridge's next tick.
QueuedTask& Lanes::await_entry(const std::function<bool(const QueuedTask&)>& is_due) const {
  auto found = spool.open().end();
  os::wait_until([&] {
    found = std::ranges::find_if(spool.open(), is_due);
    return found != spool.open().end() && !link.is_suspended();
  });
  return *found;
}

void Lanes::poll(int64_t wait_seconds) const {
  // A gateway may hold a poll for 35 s, whatever it is asked.
  const HttpCall request{concat("/v1/tasks?wait=", wait_seconds),
                         std::chrono::seconds(std::max<int64_t>(wait_seconds, 35) + 25)};
  Connection connection(link.environment());
  Backoff backoff{1s, 1min};
  const auto back_off = [&](const std::string& problem) {
    link.note_trouble(problem, backoff.next());
    os::sleep_for(backoff.after(backoff.failures));
  };
  for (os::Deadline silence_is_normal_until = os::Deadline::after(0ms);;) {
    os::wait_until([&] { return !link.is_suspended() && spool.open().size() < TaskQueue::most_open; });
    const os::Deadline earliest_repeat = os::Deadline::after(1s);
    const HttpResult answer = link.send(connection, request);
    if (answer.is_refusal() || (answer.timed_out && !silence_is_normal_until.passed())) continue;
    const Json body = json::parse_or_null(answer.body);
    if (!answer.is_ok() || !json::member(body, "tasks").is_array()) {
      back_off(answer.is_ok() ? "the answer to a poll has no list of tasks" : answer.summary());
      continue;
    }
    try {
      const bool any_new = admit(json::items(body, "tasks"));
      backoff.reset();
      silence_is_normal_until = os::Deadline::after(3min);
      link.note_contact();
      // A gateway that answers at once with nothing new must not make us spin.
      if (!any_new) os::sleep_for(Duration(earliest_repeat.poll_timeout()));
    } catch (const SystemError& error) {
      back_off(concat("cannot store a task: ", std::generic_category().message(error.number())));
    }
  }
}

/// Returns whether any was new.
bool Lanes::admit(const Json& tasks) const {
  bool any_new = false;
  size_t dropped = 0;
  for (const Json& served : tasks) {
    if (spool.open().size() >= TaskQueue::most_open) break;  // with no ack, the rest are served again
    const std::optional<GatewayTask> task = read_task(served, terms, masker);
    const std::string& lease = json::text(served, "lease_id");
    if (task) any_new |= spool.admit(*task, lease.size() <= longest_lease ? lease : "");
    dropped += !task;
  }
  if (dropped > 0) log(concat("dropped ", count_of(dropped, "task"), " without a valid id"));
  return any_new;
}

void Lanes::acknowledge() const {
  for (Connection connection(link.environment());;) {
    const QueuedTask& due = await_entry(
        [](const QueuedTask& one) { return one.ack != QueuedTask::Ack::done && one.next_ack.passed(); });
    const std::string id = due.task.id;
    const std::string lease = due.lease;
    Json body{{"id", id}, {"durable", true}};
    if (!lease.empty()) body["lease_id"] = lease;
    const HttpResult answer =
        link.send(connection, {concat("/v1/tasks/", id, "/ack"), 10s, json::dump(body)});
    const bool settled = answer.is_ok() || (answer.status == 404 && contains(answer.body, "not leased"));
    if (QueuedTask* entry = spool.find(id)) {
      entry->ack = settled && entry->lease == lease ? QueuedTask::Ack::done : QueuedTask::Ack::owed;
      if (settled || answer.is_refusal()) continue;
      if (!answer.lacks_route()) {
        if (entry->ack_backoff.failures == 0)
          log(concat(entry->label(), ": its ack failed (", answer.summary(), ")"));
        entry->next_ack = os::Deadline::after(entry->ack_backoff.next());
      }
    }
    if (settled || !answer.lacks_route()) continue;
    log(concat("the gateway takes no acks (", answer.summary(), "); trying again in 5m"));
    // A task doesn't start until its first ack has been tried, unless no ack can be sent.
    const auto untried = [&] {
      return std::ranges::find(spool.open(), QueuedTask::Ack::untried, &QueuedTask::ack);
    };
    const os::Deadline retry = os::Deadline::after(5min);
    while (os::wait_until([&] { return untried() != spool.open().end(); }, retry))
      untried()->ack = QueuedTask::Ack::owed;
  }
}

void Lanes::send_results() const {
  const auto is_due = [](const QueuedTask& entry) {
    if (!entry.reply || entry.ack == QueuedTask::Ack::untried) return false;
    // A time further off than any pause means that the clock was set back.
    return entry.next_send <= os::now() || entry.next_send >= os::now() + 1min;
  };
  for (Connection connection(link.environment());;) {
    QueuedTask& entry = await_entry(is_due);  // it stays valid, since only this loop closes one
    if (entry.failed_sends == 0) entry.first_send = os::now();
    Json body{{"id", entry.task.id}, {"body", entry.reply->body}};
    if (entry.reply->no_send) body["no_send"] = true;
    const HttpResult answer = connection.send({"/v1/results", 35s, json::dump(body)}, link.token());
    if (is_worth_resending(answer)) {
      postpone(entry, answer);
    } else if (!accepts_result(answer)) {
      give_up(entry, concat("the gateway refused its result (", answer.summary(), ")"));
    } else {
      log(concat(entry.label(), entry.is_echo           ? ": served again, and closed without a reply"
                                : entry.reply->no_send  ? ": closed without a reply, as its result asked"
                                : entry.reply->withheld ? ": answered with a notice, and its result withheld"
                                                        : ": answered"));
      spool.close(entry, TaskQueue::Fate::delivered);
    }
  }
}

void Lanes::postpone(QueuedTask& entry, const HttpResult& answer) const {
  constexpr int64_t fewest_sends = 5;
  const os::Time now = os::now();
  if (++entry.failed_sends >= fewest_sends && now >= entry.first_send + 10min)
    return give_up(entry, concat("its result could not be sent in ", entry.failed_sends, " tries (",
                                 answer.summary(), ")"));
  if (entry.failed_sends == 1)
    log(concat(entry.label(), ": its result will be sent again (", answer.summary(), ")"));
  entry.next_send = now + Backoff{2s, 30s}.after(entry.failed_sends);
  spool.save(entry);
}

void Lanes::give_up(const QueuedTask& entry, const std::string& reason) const {
  const std::string line =
      concat(entry.label(), ": ", reason, entry.is_echo ? "" : "; it is kept in results/undelivered");
  spool.close(entry, TaskQueue::Fate::undelivered);
  log(line);
}

void Lanes::send_heartbeats() const {
  Backoff backoff{1min, 30min};
  for (Connection connection(link.environment());; os::sleep_for(backoff.after(backoff.failures))) {
    os::wait_until([&] { return !link.is_suspended(); });
    const Json body{{"client", "sutando-gateway-client"},
                    {"protocol_version", 1},
                    {"provider", terms.provider},
                    {"tier", tier_names.of(terms.cap)},
                    {"inflight", spool.open().size()},
                    {"capabilities", {"task-ack", "heartbeat", "result-skip-markers"}}};
    const HttpResult answer = link.send(connection, {"/v1/heartbeat", 10s, json::dump(body)});
    backoff.failures = answer.lacks_route() ? backoff.failures + 1 : 0;
    // The first poll may be held for half a minute, and until then this is the only sign of life.
    if (answer.is_ok() && link.status().error.empty()) link.note_contact();
    if (!answer.is_ok() && !answer.is_refusal() && link.status().connected)
      log(concat("a heartbeat failed (", answer.summary(), ")"));
  }
}

}  // namespace zero::gateway
