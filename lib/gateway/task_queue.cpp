#include "gateway/task_queue.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "os/append_log.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"

namespace zero::gateway {
namespace {

constexpr int64_t record_version = 1;
constexpr size_t largest_record = 256 * MiB;
constexpr size_t largest_result = 8 * MiB;
constexpr Duration kept_for = std::chrono::days(30);
constexpr size_t most_pruned_at_once = 1000;

Strings ids_in(const Path& directory, std::string_view suffix) {
  Strings ids;
  for (const os::DirectoryEntry& file : os::list_directory(directory)) {
    if (file.name.ends_with(suffix)) ids.push_back(file.name.substr(0, file.name.size() - suffix.size()));
  }
  return ids;
}

/// The directory is not listed all at once, since the bridge would keep that memory afterwards.
Strings ids_of_old_records(const Path& directory) {
  const auto oldest_kept = std::filesystem::file_time_type::clock::now() - kept_for;
  Strings ids;
  std::error_code unreadable;
  for (std::filesystem::directory_iterator files(directory, unreadable);
       files != end(files) && ids.size() < most_pruned_at_once; files.increment(unreadable)) {
    const Path& file = files->path();
    if (file.extension() == ".json" && files->last_write_time(unreadable) < oldest_kept && !unreadable)
      ids.push_back(file.stem());
  }
  return ids;
}

void remove_if_there(const Path& file) {
  if (unlink(file.c_str()) != 0 && errno != ENOENT)
    throw SystemError(concat("cannot remove a file in ", file.parent_path()));
}

/// A worker of the user's may have taken the file away.
void move_if_there(const Path& from, const Path& to) {
  os::make_private_directory(to.parent_path());
  if (rename(from.c_str(), to.c_str()) != 0 && errno != ENOENT)
    throw SystemError("cannot move a file to " + to.parent_path().native());
}

Json record_of(const QueuedTask& entry) {
  Json record{{"version", record_version},
              {"id", entry.task.id},
              {"tier", tier_names.of(entry.task.tier)},
              {"fields", entry.task.fields},
              {"received", os::rfc3339(entry.received)},
              {"lease", entry.lease},
              {"runs", entry.runs},
              {"logOffset", entry.log_offset}};
  if (!entry.reply) return record;
  record["outbox"] = {{"body", entry.reply->body},
                      {"noSend", entry.reply->no_send},
                      {"failedSends", entry.failed_sends},
                      {"firstSend", os::rfc3339(entry.first_send)},
                      {"nextSend", os::rfc3339(entry.next_send)}};
  return record;
}

QueuedTask entry_from(const std::string& id, const Json& record) {
  const auto time_at = [](const Json& object, std::string_view key) {
    return os::parse_rfc3339(json::text(object, key)).value_or(os::Time());
  };
  QueuedTask entry{.task = {id, tier_named(json::text(record, "tier"))},
                   .received = time_at(record, "received"),
                   .lease = json::text(record, "lease"),
                   .runs = json::count(record, "runs"),
                   .log_offset = json::count(record, "logOffset")};
  const Json& fields = json::member(record, "fields");
  for (const auto& field : fields.items()) entry.task.fields[field.key()] = json::text(fields, field.key());
  if (const Json& outbox = json::member(record, "outbox"); outbox.is_object()) {
    entry.reply = {json::text(outbox, "body"), json::flag(outbox, "noSend")};
    entry.failed_sends = json::count(outbox, "failedSends");
    entry.first_send = time_at(outbox, "firstSend");
    entry.next_send = time_at(outbox, "nextSend");
  }
  return entry;
}

}  // namespace

std::string QueuedTask::label() const {
  return "task " + sha256_hex(task.id).substr(0, 8);
}

TaskQueue::TaskQueue(Path directory, const mask::Masker& masker, config::Warn log)
    : directory_(std::move(directory)), masker_(masker), log_(std::move(log)) {
  for (const char* name : {"tasks", "results"}) os::make_private_directory(directory_ / name);
  for (const std::string& id : ids_in(directory_ / "state/open", ".json")) take_up(id);
  open_.sort([](const QueuedTask& a, const QueuedTask& b) {
    return std::pair(!a.runs, a.received) < std::pair(!b.runs, b.received);
  });
  for (const std::string& id : ids_in(directory_ / "tasks", ".txt")) {
    if (!find(id) && is_finished(id)) archive(id, Fate::delivered);
  }
}

void TaskQueue::take_up(const std::string& id) {
  const Json stored = json::parse_or_null(os::read_small_file(record(id), largest_record).value_or(""));
  const int64_t version = json::count(stored, "version");
  if (version > record_version) {
    throw Error(Exit::setup, concat(record(id).parent_path(), " has a task of version ", version,
                                    ", from a newer zero; this one reads version ", record_version));
  }
  QueuedTask& entry = open_.emplace_back(entry_from(id, stored));
  if (version == record_version) return move_if_there(staged_task_file(id), task_file(id));
  // The task may have run already, so it must not run again.
  log_(concat(entry.label(), ": its record in ", record(id).parent_path(), " is damaged"));
  entry.reply = {"The task was lost: its record on the agent's host is damaged."};
}

QueuedTask* TaskQueue::find(std::string_view id) {
  const auto found =
      std::ranges::find_if(open_, [&](const QueuedTask& entry) { return entry.task.id == id; });
  return found == open_.end() ? nullptr : &*found;
}

bool TaskQueue::admit(const GatewayTask& task, const std::string& lease) {
  if (QueuedTask* known = find(task.id)) {
    known->lease = lease;
    known->next_ack = os::Deadline::after(0ms);
    if (known->ack == QueuedTask::Ack::done) known->ack = QueuedTask::Ack::owed;
    return false;
  }
  if (reopen_undelivered(task.id, lease)) return false;
  QueuedTask entry{.task = task, .lease = lease, .is_echo = is_finished(task.id)};
  if (entry.is_echo) {
    entry.reply = {"[no-send]", true};
  } else {
    store(entry);
  }
  return !open_.emplace_back(std::move(entry)).is_echo;
}

/// A gateway that serves the task again is back, and still lacks its result. The record holds the reply, so
/// the task doesn't run again.
bool TaskQueue::reopen_undelivered(const std::string& id, const std::string& lease) {
  const Path undelivered = directory_ / "results/undelivered" / (id + ".txt");
  if (std::error_code absent; !std::filesystem::exists(undelivered, absent)) return false;
  QueuedTask entry = entry_from(
      id, json::parse_or_null(os::read_small_file(finished_record(id), largest_record).value_or("")));
  if (!entry.reply) return false;
  entry.lease = lease;
  entry.failed_sends = 0;
  entry.next_send = {};
  move_if_there(finished_record(id), record(id));
  move_if_there(undelivered, result_file(id));
  open_.push_back(std::move(entry));
  return true;
}

/// A worker may start as soon as it sees the task file, so that appears only after the record, and only once.
void TaskQueue::store(const QueuedTask& entry) const {
  const std::string& id = entry.task.id;
  os::write_private_file(staged_task_file(id), entry.task.as_file());
  save(entry);
  try {
    move_if_there(staged_task_file(id), task_file(id));
  } catch (const Error&) {
    std::error_code ignored;
    std::filesystem::remove(record(id), ignored);
    throw;
  }
}

void TaskQueue::save(const QueuedTask& entry) const {
  if (entry.is_echo) return;
  Json stored = record_of(entry);
  if (!masker_.find(entry.lease).empty()) stored["lease"] = "";
  os::write_private_file(record(entry.task.id), json::dump(stored) + '\n');
}

void TaskQueue::write_result(const std::string& id, std::string_view text) const {
  os::write_private_file(result_file(id), masker_.mask(text) + '\n');
}

void TaskQueue::gather_results() {
  if (open_.empty()) return;
  for (const std::string& id : ids_in(directory_ / "results", ".txt")) {
    QueuedTask* entry = find(id);
    if (!entry || entry->reply) continue;
    try {
      entry->reply = reply_for(os::read_small_file(result_file(id), largest_result).value_or(""),
                               entry->task.tier, masker_);
    } catch (const Error&) {
      log_(concat(entry->label(), ": its result is not a readable file of at most ", largest_result / MiB,
                  " MiB"));
      entry->reply = {"The task's result could not be read on the agent's host."};
    }
  }
}

void TaskQueue::close(const QueuedTask& entry, Fate fate) {
  if (!entry.is_echo) {
    const std::string& id = entry.task.id;
    // The record is moved first, since an open task with no result would be run again. An undelivered result
    // is moved earlier, so that it can't end up among the delivered ones; the record holds its reply by then.
    if (fate == Fate::undelivered) {
      save(entry);
      archive(id, fate);
    }
    utimensat(AT_FDCWD, record(id).c_str(), nullptr, 0);  // its age counts from now
    move_if_there(record(id), finished_record(id));
    os::sync_directory(AT_FDCWD, finished_record(id).parent_path());
    archive(id, fate);
  }
  open_.remove_if([&](const QueuedTask& other) { return &other == &entry; });
}

void TaskQueue::archive(const std::string& id, Fate fate) const {
  const Path name = id + ".txt";
  move_if_there(result_file(id),
                directory_ / "results" / (fate == Fate::delivered ? "archive" : "undelivered") / name);
  move_if_there(task_file(id), directory_ / "tasks/archive" / name);
}

void TaskQueue::prune_if_due() {
  if (!next_pruning_.passed()) return;
  next_pruning_ = os::Deadline::after(1h);
  const Strings ids = ids_of_old_records(directory_ / "state/finished");
  try {
    if (!ids.empty()) prune(ids);
    if (ids.size() == most_pruned_at_once) next_pruning_ = os::Deadline::after(0ms);
  } catch (const Error& error) {
    log_(concat("old tasks stay for now: ", error.what()));
  }
}

/// A gateway may serve a task again at any time, so its id is stored durably before its record is removed.
void TaskQueue::prune(const Strings& ids) const {
  os::AppendLog list(pruned_ids());
  for (const std::string& id : ids) list.append(id);
  list.sync();
  for (const std::string& id : ids) {
    for (const char* archive : {"tasks/archive", "results/archive"})
      remove_if_there(directory_ / archive / (id + ".txt"));
    remove_if_there(finished_record(id));
  }
}

bool TaskQueue::is_finished(const std::string& id) const {
  os::Stat status{};
  if (lstat(finished_record(id).c_str(), &status) == 0) return true;
  if (errno != ENOENT) throw SystemError(concat("cannot look in ", finished_record(id).parent_path()));
  os::LogReader list(pruned_ids());
  while (const std::optional<std::string_view> pruned = list.next()) {
    if (*pruned == id) return true;
  }
  return false;
}

QueueCounts backlog_in(const Path& directory) {
  return {ids_in(directory / "state/open", ".json").size(),
          ids_in(directory / "results/undelivered", ".txt").size()};
}

}  // namespace zero::gateway
