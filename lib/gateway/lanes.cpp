#include "gateway/lanes.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace zero::gateway {
namespace {

constexpr size_t longest_lease = 256;

Duration doubled(Duration pause, Duration least, Duration most) {
  return std::clamp(2 * pause, least, most);
}

/// The gateway may say 200 and still refuse.
bool accepts_result(const Answer& answer) {
  const Json body = json::parse_or_null(answer.body);
  const auto says = [&](const char* key) {
    const Json& value = json::member(body, key);
    return !value.is_null() && value != false && value != Json("");
  };
  return answer.is_ok() && json::member(body, "ok") != false && !says("error") && !says("errcode");
}

bool is_worth_resending(const Answer& answer) {
  constexpr int passing[]{401, 403, 408, 425, 429};
  return answer.status / 100 == 4 ? std::ranges::count(passing, answer.status) > 0 : !answer.is_ok();
}

}  // namespace

std::optional<Request> Poller::next() {
  if (spool_.open().size() >= Spool::most_open) return std::nullopt;
  earliest_repeat_ = os::Deadline::after(1s);
  // A gateway may hold a poll for 35 s, whatever it is asked.
  return Request{concat("/v1/tasks?wait=", wait_seconds_),
                 std::chrono::seconds(std::max<int64_t>(wait_seconds_, 35) + 25)};
}

void Poller::take(const Answer& answer) {
  if (passes_on_refusal(answer) || (answer.timed_out && !silence_is_normal_until_.passed())) return;
  if (!answer.is_ok()) return back_off(answer.summary());
  const Json body = json::parse_or_null(answer.body);
  if (!json::member(body, "tasks").is_array()) return back_off("the answer to a poll has no list of tasks");
  try {
    // A gateway that answers at once with nothing new must not make us spin.
    if (!admit(json::items(body, "tasks"))) rest(Duration(earliest_repeat_.poll_timeout()));
  } catch (const SystemError& error) {
    return back_off(concat("cannot store a task: ", std::generic_category().message(error.number())));
  }
  backoff_ = {};
  silence_is_normal_until_ = os::Deadline::after(3min);
  link_.note_contact();
}

/// Returns whether any was new.
bool Poller::admit(const Json& tasks) {
  bool any_new = false;
  size_t dropped = 0;
  for (const Json& served : tasks) {
    if (spool_.open().size() >= Spool::most_open) break;  // with no ack, the rest are served again
    const std::optional<Task> task = read_task(served, terms_, masker_);
    const std::string& lease = json::text(served, "lease_id");
    if (task) any_new |= spool_.admit(*task, lease.size() <= longest_lease ? lease : "");
    dropped += !task;
  }
  if (dropped > 0) log_(concat("dropped ", count_of(dropped, "task"), " without a valid id"));
  return any_new;
}

void Poller::back_off(const std::string& problem) {
  rest(backoff_ = doubled(backoff_, 1s, 1min));
  link_.note_trouble(problem, backoff_);
}

void Acker::release_if_paused() {
  if (!is_resting()) return;
  for (Entry& entry : spool_.open()) {
    if (entry.ack == Entry::Ack::untried) entry.ack = Entry::Ack::owed;
  }
}

std::optional<Request> Acker::next() {
  for (const Entry& entry : spool_.open()) {
    if (entry.ack == Entry::Ack::done || !entry.next_ack.passed()) continue;
    id_ = entry.task.id;
    lease_ = entry.lease;
    Json body{{"id", id_}, {"durable", true}};
    if (!lease_.empty()) body["lease_id"] = lease_;
    return Request{concat("/v1/tasks/", id_, "/ack"), 10s, json::dump(body)};
  }
  return std::nullopt;
}

void Acker::take(const Answer& answer) {
  const bool settled = answer.is_ok() || (answer.status == 404 && contains(answer.body, "not leased"));
  const bool refused = passes_on_refusal(answer);
  if (!settled && answer.lacks_route()) {
    log_(concat("the gateway takes no acks (", answer.summary(), "); trying again in 5m"));
    rest(5min);
  }
  Entry* entry = spool_.find(id_);
  if (!entry) return;
  entry->ack = settled && entry->lease == lease_ ? Entry::Ack::done : Entry::Ack::owed;
  if (settled || refused || answer.lacks_route()) return;
  if (entry->ack_pause == 0ms) log_(concat(entry->label(), ": its ack failed (", answer.summary(), ")"));
  entry->next_ack = os::Deadline::after(entry->ack_pause = doubled(entry->ack_pause, 1s, 1min));
}

std::optional<Request> Outbox::next() {
  const os::Time now = os::now();
  for (Entry& entry : spool_.open()) {
    // A time further off than any pause means that the clock was set back.
    const bool waits = entry.next_send > now && entry.next_send < now + 1min;
    if (!entry.reply || entry.ack == Entry::Ack::untried || waits) continue;
    id_ = entry.task.id;
    if (entry.failed_sends == 0) entry.first_send = now;
    Json body{{"id", id_}, {"body", entry.reply->body}};
    if (entry.reply->no_send) body["no_send"] = true;
    return Request{"/v1/results", 35s, json::dump(body)};
  }
  return std::nullopt;
}

void Outbox::take(const Answer& answer) {
  Entry& entry = *spool_.find(id_);  // only this lane closes one
  if (is_worth_resending(answer)) return postpone(entry, answer);
  if (!accepts_result(answer))
    return give_up(entry, concat("the gateway refused its result (", answer.summary(), ")"));
  log_(concat(entry.label(), entry.is_echo           ? ": served again, and closed without a reply"
                             : entry.reply->no_send  ? ": closed without a reply, as its result asked"
                             : entry.reply->withheld ? ": answered with a notice, and its result withheld"
                                                     : ": answered"));
  spool_.close(entry, Spool::Fate::delivered);
}

void Outbox::postpone(Entry& entry, const Answer& answer) {
  constexpr int64_t fewest_sends = 5;
  const os::Time now = os::now();
  if (++entry.failed_sends >= fewest_sends && now >= entry.first_send + 10min)
    return give_up(entry, concat("its result could not be sent in ", entry.failed_sends, " tries (",
                                 answer.summary(), ")"));
  if (entry.failed_sends == 1)
    log_(concat(entry.label(), ": its result will be sent again (", answer.summary(), ")"));
  entry.next_send = now + (entry.failed_sends < fewest_sends ? 1s * (1 << entry.failed_sends) : 30s);
  spool_.save(entry);
}

void Outbox::give_up(const Entry& entry, const std::string& reason) {
  const std::string line =
      concat(entry.label(), ": ", reason, entry.is_echo ? "" : "; it is kept in results/undelivered");
  spool_.close(entry, Spool::Fate::undelivered);
  log_(line);
}

std::optional<Request> Heartbeat::next() {
  return Request{"/v1/heartbeat", 10s,
                 json::dump({{"client", "sutando-gateway-client"},
                             {"protocol_version", 1},
                             {"provider", terms_.provider},
                             {"tier", tier_names.of(terms_.cap)},
                             {"inflight", spool_.open().size()},
                             {"capabilities", {"task-ack", "heartbeat", "result-skip-markers"}}})};
}

void Heartbeat::take(const Answer& answer) {
  pause_ = answer.lacks_route() ? doubled(pause_, 1min, 30min) : 0ms;
  rest(std::max<Duration>(pause_, 1min));
  if (passes_on_refusal(answer)) return;
  // The first poll may be held for half a minute, and until then this is the only sign of life.
  if (answer.is_ok() && link_.status().error.empty()) link_.note_contact();
  if (!answer.is_ok() && link_.status().connected)
    log_(concat("a heartbeat failed (", answer.summary(), ")"));
}

}  // namespace zero::gateway
