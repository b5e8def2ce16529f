#include "gateway/worker.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "config/folders.hpp"
#include "os/append_log.hpp"
#include "session/records.hpp"
#include "session/store.hpp"

namespace zero::gateway {
namespace {

/// With the pauses between them, this rides out four minutes of a provider's outage.
constexpr int64_t most_runs = 9;

/// The owner continues the channel's session. Anyone else gets a new one, and so none of the owner's history.
std::string session_of(const Task& task) {
  const bool continues = task.tier == Tier::owner && !task.field("channel_id").empty();
  const Json key =
      continues ? Json{"channel", task.field("source"), task.field("channel_id")} : Json{"task", task.id};
  return concat("gateway-", tier_names.of(task.tier), "-", sha256_hex(json::dump(key)).substr(0, 24));
}

/// All that a tier may do is decided here.
Strings flags_for(Tier tier, Level autonomy) {
  if (tier == Tier::owner) return {concat("--auto=", name_of(autonomy))};
  Strings flags{"--impersonal", "--untrusted-input"};  // what every task gets that is not the owner's
  flags.push_back(
      concat("--auto=", name_of(std::min(autonomy, tier == Tier::team ? Level::low : Level::read))));
  if (tier == Tier::guest) flags.emplace_back("--enabled-tools=read_file,list_directory,grep,give_up");
  return flags;
}

int64_t end_of_log(const Path& log) {
  os::LogReader lines(log);
  while (lines.next()) continue;
  return static_cast<int64_t>(lines.offset());
}

/// An agent does nothing before its task is in the log. If it isn't, resuming would answer the one before.
bool has_task_after(const Path& log, int64_t offset) {
  os::LogReader lines(log, offset);
  while (const std::optional<std::string_view> line = lines.next()) {
    const Json record = json::parse_or_null(*line);
    if (json::text(record, "type") == "message" &&
        json::text(json::member(record, "payload"), "role") == "user")
      return true;
  }
  return false;
}

/// Why a run failed may tell of the host, so only the owner hears it.
std::string result_of(const child::Summary& summary, Tier tier) {
  const std::string answer(trim(summary.answer));
  if (summary.exit == Exit::done) return answer.empty() ? "The task is done." : answer;
  const std::string reason = tier == Tier::owner             ? summary.reason
                             : summary.exit == Exit::blocked ? "it needs a permission that only the owner has"
                                                             : "the owner can see why";
  return concat("The task was not completed: ", reason, answer.empty() ? "" : "\n\n", answer);
}

}  // namespace

void Worker::add_awaited(std::vector<pollfd>& fds) const {
  if (agent_) agent_->add_awaited(fds);
}

void Worker::collect() {
  if (!agent_) return;
  agent_->pump();
  if (!agent_->has_ended()) return;
  if (Entry* entry = spool_.find(id_); entry && !entry->reply) conclude(*entry, agent_->summary());
  agent_.reset();
  empty_folder_.reset();
}

void Worker::dispatch() {
  if (agent_) return;
  const auto next = std::ranges::find_if(
      spool_.open(), [&](const Entry& entry) { return entry.task.tier == tier_ && !entry.reply; });
  if (next == spool_.open().end() || next->ack == Entry::Ack::untried || !next->next_run.passed()) return;
  const std::string text = next->task.field("task");
  if (trim(utf8::without_bom(text)).empty())
    return spool_.write_result(next->task.id, "The task has no text.");
  if (next->runs >= most_runs)
    return conclude(*next, {.reason = concat("it was interrupted ", most_runs, " times")});
  start(*next);
}

void Worker::start(Entry& entry) {
  id_ = entry.task.id;
  try {
    const child::Launch launch = launch_for(entry);
    ++entry.runs;
    spool_.save(entry);
    log_(concat(entry.label(), launch.input.empty() ? ": resuming" : ": starting", " in session ",
                session_of(entry.task)));
    agent_.emplace(launch).on_event = [this, label = entry.label()](const Json& event) {
      if (json::text(event, "type") == "warning") log_(concat(label, ": ", json::text(event, "message")));
    };
  } catch (const Error& error) {
    conclude(entry, {.reason = error.what()});
  }
}

child::Launch Worker::launch_for(Entry& entry) {
  const std::string session = session_of(entry.task);
  const Path log =
      session::log_in(session::Store(config::Folders(workplace_.environment).data).folder_of(session));
  const bool resumes = entry.runs > 0 && has_task_after(log, entry.log_offset);
  if (entry.runs == 0) entry.log_offset = end_of_log(log);
  opens_session_ = !has_task_after(log, 0);
  const Path folder =
      tier_ == Tier::guest ? empty_folder_.emplace(workplace_.environment).path() : workplace_.folder;
  Strings flags = flags_for(tier_, workplace_.autonomy);
  flags.insert(flags.end(),
               {opens_session_ ? "--init-session-id" : "--resume", session, "--job=gateway", "-C", folder});
  return {flags, workplace_.environment, {}, resumes ? "" : entry.task.field("task")};
}

void Worker::conclude(Entry& entry, const child::Summary& summary) {
  // The agent of a bridge that was killed lives a moment longer, and may have opened the session first.
  const bool lost_race =
      opens_session_ && entry.runs > 1 && summary.exit == Exit::usage && summary.session_id.empty();
  const bool interrupted = summary.exit == Exit::try_later || summary.exit >= exit_for_signal(0) || lost_race;
  if (summary.exit != Exit::done)
    log_(concat(entry.label(), ": exit ", static_cast<int>(summary.exit), ": ", summary.reason));
  if (interrupted && entry.runs < most_runs) {
    entry.next_run = os::Deadline::after(1s * (1 << (entry.runs - 1)));
  } else {
    spool_.write_result(entry.task.id, result_of(summary, tier_));
  }
}

}  // namespace zero::gateway
