#include "cron/store.hpp"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/version.hpp"
#include "config/directories.hpp"
#include "cron/history.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/temp_directory.hpp"

namespace zero::cron {
namespace {

constexpr size_t max_job_file_size = 4 * MiB;

os::Time time_of(const timespec& time) {
  return os::Time(1s * time.tv_sec + 1ns * time.tv_nsec);
}

std::optional<os::Time> modified_at(const std::string& file) {
  os::Stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return time_of(status.st_mtim);
}

void touch(const Path& file, const timespec* times) {
  try {
    futimens(os::open_private_file(file, O_RDONLY).get(), times);
  } catch (const Error&) {
    // Without the marker file an alert is repeated, or the scheduler seems idle. Either points the user to
    // the disk.
  }
}

[[noreturn]] void reject_label(const std::string& label, const std::string& hint = "") {
  throw Error(Exit::usage, concat("no cron job '", label, "'", hint.empty() ? "; see zero cron list" : hint));
}

}  // namespace

JobStore::JobStore(const os::Environment& environment) : directory_(config::Directories(environment).data) {
  if (directory_.empty()) throw Error(Exit::setup, "cron jobs are kept in the home directory; set HOME");
  directory_ /= "cron";
}

std::string JobStore::file_of(const std::string& id) const {
  return concat(directory_, "/", id, "/metadata.json");
}

// A running scheduler watches for this file to be closed, and so learns of changes.
os::Lock JobStore::lock() const {
  return os::Lock::take(lock_file());
}

bool JobStore::has(const std::string& id) const {
  return is_label(id) && access(file_of(id).c_str(), F_OK) == 0;
}

std::optional<Job> JobStore::find(const std::string& id) const {
  const std::string file = file_of(id);
  try {
    const std::optional<std::string> text = os::read_small_file(file, max_job_file_size);
    if (!text) return std::nullopt;
    if (!is_label(id)) throw Error("the name of its directory can't be an id; rename it");
    Job job = read_job(id, json::parse(*text, json::Comments::allowed));
    if (!job.spec.zone.empty() && !known_zones_.contains(job.spec.zone))
      known_zones_.insert(Zone(job.spec.zone).name());
    // A file that was written without a tally gets one from the history. The claim's run is added when it
    // ends.
    if (!job.tally.last && job.last_run > 0) {
      RunHistory(directory_of(id)).visit([&](const RunRecord& record, size_t) {
        if (!job.claim || record.number != job.claim->number) job.tally.add(record);
      });
    }
    return job;
  } catch (const Error& error) {
    throw Error(Exit::setup, concat("job ", id, " is broken: ", file, ": ", error.what()));
  }
}

Strings JobStore::ids() const {
  Strings names;
  for (os::DirectoryEntry& entry : os::list_directory(directory_)) {
    if (entry.type != os::EntryType::file) names.push_back(std::move(entry.name));
  }
  return names;
}

std::optional<Job> JobStore::skim(const std::string& id, os::Time read_at) const {
  const os::Fd file(open(file_of(id).c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file) return std::nullopt;
  const os::Stat status = os::status_of(file);
  const auto size = static_cast<size_t>(status.st_size);
  if (!S_ISREG(status.st_mode) || size > max_job_file_size || time_of(status.st_ctim) >= read_at)
    return std::nullopt;
  return skim_job(os::read_at(file, 0, size, id));
}

void JobStore::survey(const std::function<void(Job&)>& on_job, const OnBroken& on_broken,
                      const Strings& only) const {
  for (const std::string& id : only.empty() ? ids() : only) {
    std::optional<Job> job;
    try {
      job = find(id);
    } catch (const Error& error) {
      on_broken(id, error.what());
    }
    if (job) on_job(*job);
  }
}

std::map<std::string, std::string> JobStore::labels() const {
  std::map<std::string, std::string> ids;
  survey(
      [&](const Job& job) {
        ids.insert({{job.id, job.id}, {job.label(), job.id}});
      },
      [&](const std::string& id, const std::string&) { ids[id] = id; });
  return ids;
}

std::string JobStore::resolve(const std::string& label) const {
  if (has(label)) return label;
  Strings known;
  for (const auto& [each, id] : labels()) {
    if (each == label) return id;
    known.push_back(each);
  }
  reject_label(label, spelling_hint(label, known));
}

Job JobStore::get(const std::string& label) const {
  std::optional<Job> job = find(resolve(label));
  if (!job) reject_label(label);
  return std::move(*job);
}

bool JobStore::is_unreported(const std::string& id, const std::string& fault) const {
  const Path file = directory_of(id) / "reported";
  const std::string report =
      concat(os::rfc3339(modified_at(file_of(id)).value_or(os::Time())), " ", fault, "\n");
  try {
    if (os::read_small_file(file, max_job_file_size) == report) return false;
    const os::Lock held = lock();
    if (os::read_small_file(file, max_job_file_size) == report) return false;
    os::write_private_file(file, report);
  } catch (const Error&) {
    // An unwritable directory must not stop the other jobs, and reporting it too often is better than never.
  }
  return true;
}

void JobStore::check_name_is_free(const Job& job) const {
  if (job.spec.name.empty()) return;
  const std::map<std::string, std::string> ids = labels();
  if (const auto other = ids.find(job.spec.name); other != ids.end() && other->second != job.id) {
    throw Error(Exit::usage, concat("there is already a job '", job.spec.name,
                                    "'; change it with zero cron edit, or choose another name"));
  }
}

void JobStore::write(const Job& job) const {
  const std::string text = json::pretty(job_json(job)) + '\n';
  if (text.size() > max_job_file_size) throw Error(Exit::usage, "the job would be larger than 4 MiB");
  os::write_private_file(file_of(job.id), text);
}

void JobStore::add(Job& job) const {
  const os::Lock held = lock();
  check_name_is_free(job);
  const std::string stamp = os::format_time(job.created, "%Y%m%d-%H%M%S");
  job.id = stamp;
  for (int serial = 2; std::filesystem::exists(directory_of(job.id)); ++serial)
    job.id = concat(stamp, "-", serial);
  write(job);
}

std::optional<Job> JobStore::update(const std::string& id, const std::function<void(Job&)>& change) const {
  const os::Lock held = lock();
  std::optional<Job> job = find(id);
  if (!job) return std::nullopt;
  const Json before = job_json(*job);
  change(*job);
  if (job->spec.name != json::text(before, "name")) check_name_is_free(*job);
  if (job_json(*job) != before) write(*job);
  return job;
}

void JobStore::trim_history(const std::string& id, os::Time cutoff) const {
  const os::Lock held = lock();
  const std::optional<Job> job = find(id);
  if (!job || !job->tally.last) return;
  if (!contains(os::read_or_empty(file_of(id)), "\n  \"tally\": ")) write(*job);
  RunHistory(directory_of(id)).drop_before(cutoff);
}

void JobStore::remove(const std::string& id) const {
  const os::Lock held = lock();
  // The job's file is removed first, so that a crash never leaves a job without its history.
  if (unlink(file_of(id).c_str()) != 0 && errno != EISDIR) throw SystemError("cannot remove " + file_of(id));
  os::remove_tree(AT_FDCWD, directory_of(id).c_str());
  os::sync_directory(AT_FDCWD, directory_);
}

std::optional<os::Lock> JobStore::try_run_lock(const std::string& id) const {
  const os::Lock held = lock();  // or else the directory of a job that was just removed would come back
  return has(id) ? os::Lock::try_take(run_lock_file(id)) : std::nullopt;
}

bool JobStore::is_running(const std::string& id) const {
  return os::Lock::is_held(run_lock_file(id));
}

void JobStore::note_alert(const std::string& id, Instant slot) const {
  const timespec time{.tv_sec = slot.time_since_epoch() / 1s};
  if (has(id)) touch(directory_of(id) / "alerted", std::array{time, time}.data());
}

bool JobStore::was_alerted(const std::string& id, Instant slot) const {
  return modified_at(directory_of(id) / "alerted") >= slot;
}

void JobStore::forget_alerts(const std::string& id) const {
  unlink((directory_of(id) / "alerted").c_str());
}

// Version 0.10 sets only the file's time. So the content names that time, and is stale if the two differ.
void JobStore::note_tick() const {
  const Path file = directory_ / tick_file;
  const std::string line = concat(os::now().time_since_epoch() / 1s, " ", version(), "\n");
  touch(file, nullptr);
  std::ignore = ::write(os::Fd(open(file.c_str(), O_WRONLY | O_CLOEXEC)).get(), line.data(), line.size());
}

std::string JobStore::version_of_last_tick() const {
  const std::string content = os::read_or_empty(directory_ / tick_file);
  const auto [seconds, written_by] = cut(cut(content, '\n').first, ' ');
  const int64_t ticked = last_tick().value_or(os::Time()).time_since_epoch() / 1s;
  return std::string(std::abs(ticked - parse_count(seconds).value_or(0)) <= 2 ? written_by : "");
}

std::optional<os::Time> JobStore::last_tick() const {
  return modified_at(directory_ / tick_file);
}

}  // namespace zero::cron
