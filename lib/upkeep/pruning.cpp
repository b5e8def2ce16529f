#include "upkeep/pruning.hpp"

#include <unistd.h>

#include <fcntl.h>
#include <algorithm>
#include <set>

#include "approval/store.hpp"
#include "config/directories.hpp"
#include "cron/events.hpp"
#include "cron/history.hpp"
#include "daemon/places.hpp"
#include "daemon/queue.hpp"
#include "os/file.hpp"
#include "sandbox/caches.hpp"
#include "session/go_usage.hpp"
#include "undo/garbage.hpp"

namespace zero::upkeep {
namespace {

/// A run that was cut off is likely to be resumed within this time, by the daemon, the bridge or a person.
constexpr Duration time_to_resume = 24h;
constexpr int64_t page_size = 4096;
constexpr int64_t block_size = 512;

/// Something that can be removed. Those with no `session` are lines of a job's history, or its files.
struct Item {
  os::Time time;
  int64_t size;
  std::string session;
  Path file;
};

os::Time modified_at(const os::Stat& status) {
  return os::Time(1s * status.st_mtim.tv_sec + 1ns * status.st_mtim.tv_nsec);
}

class Pruning {
 public:
  Pruning(const config::Settings& settings, const os::Environment& environment, const Retention& retention)
      : settings_(settings),
        data_(config::Directories(environment).data),
        sessions_(data_),
        jobs_(environment),
        retention_(retention),
        queue_file_(daemon::Places(environment).queue()) {}

  void gather(const std::string& spared) {
    needed_ = {spared};
    for (const auto& run : daemon::Queue::read(queue_file_, [](const std::string&) {})) {
      if (!run->exit) needed_.insert(run->session);
    }
    jobs_.survey([this](const cron::Job& job) { gather_history(job); },
                 [](const std::string&, const std::string&) {});
    gather_sessions();
    std::ranges::sort(items_, {}, &Item::time);
  }

  /// The time before which all must go.
  os::Time find_cutoff() {
    const auto since_epoch = duration_cast<Duration>(os::now().time_since_epoch());
    os::Time cutoff = os::now() - std::min(retention_.max_age.value_or(since_epoch), since_epoch);
    const int64_t most = retention_.max_size.value_or(INT64_MAX);
    const int64_t room = size_ > most ? most - most / 10 : most;
    for (const Item& item : items_) {
      if (item.time >= cutoff && size_ <= room) break;
      cutoff = std::max(cutoff, item.time + 1us);
      size_ -= item.size;
    }
    return cutoff;
  }

  /// Returns the size of what is left.
  int64_t remove_before(os::Time cutoff) const {
    bool has_removed_session = false;
    for (const std::string& id : oversized_) has_removed_session |= try_to_remove(id, cutoff);
    for (const Item& item : items_) {
      if (item.time >= cutoff) break;
      if (!item.file.empty()) unlink(item.file.c_str());
      if (!item.session.empty()) has_removed_session |= try_to_remove(item.session, cutoff);
    }
    for (const std::string& id : job_ids_) jobs_.trim_history(id, cutoff);
    if (has_removed_session) {
      sessions_.tidy_index();
      undo::collect_garbage(data_);
    }
    return size_;
  }

  /// Each is made anew when it is missed.
  void remove_caches_before(os::Time cutoff) const {
    sandbox::remove_unused_caches(data_ / "cache/workspaces", duration_cast<Duration>(os::now() - cutoff));
    const Path directory = data_ / "cache/secrets";
    for (const os::DirectoryEntry& entry : os::list_directory(directory)) {
      const Path file = directory / entry.name;
      if (os::Stat status{}; lstat(file.c_str(), &status) == 0 && modified_at(status) < cutoff)
        unlink(file.c_str());
    }
  }

 private:
  void gather_sessions() {
    const std::vector<session::Summary> all = sessions_.list();
    if (!all.empty()) count_kept(sessions_.directory_of(all.front().id).parent_path());
    for (const session::Summary& session : all) {
      if (may_go_on(session)) needed_.insert(session.id);
    }
    for (const session::Summary& session : all) {
      const int64_t size =
          retention_.max_size ? os::disk_usage(AT_FDCWD, sessions_.directory_of(session.id)) : 0;
      const std::optional<os::Time> time = os::parse_rfc3339(session.updated_at);
      const bool is_kept_child = session.kind == "child" && needed_.contains(session.parent);
      const bool may_go = time && !needed_.contains(session.id) && !is_kept_child;
      // To remove all the others would not make room for such a one.
      if (size > retention_.max_size.value_or(INT64_MAX)) {
        if (may_go) oversized_.push_back(session.id);
        continue;
      }
      size_ += size;
      if (may_go) items_.push_back({*time, size, session.id});
    }
  }

  /// For what stays and takes room all the same, such as a directory itself.
  void count_kept(const Path& path) {
    if (os::Stat status{}; stat(path.c_str(), &status) == 0) size_ += status.st_blocks * block_size;
  }

  bool may_go_on(const session::Summary& session) const {
    if (is_one_of(session.status, "killed interrupted"))
      return os::parse_rfc3339(session.updated_at) > os::now() - time_to_resume;
    if (session.status != "waiting") return is_one_of(session.status, "running unreadable");
    try {
      const std::optional<approval::Request> request = approval::request_of(sessions_, session.id);
      return request && request->state == approval::Request::State::pending;
    } catch (const Error&) {
      return true;
    }
  }

  void gather_history(const cron::Job& job) {
    job_ids_.push_back(job.id);
    if (job.claim) needed_.insert(job.claim->session);
    const cron::RunHistory history(jobs_.directory_of(job.id));
    history.visit([&](const cron::RunRecord& record, size_t size) {
      size_ += static_cast<int64_t>(size);
      items_.push_back({record.started, static_cast<int64_t>(size)});
    });
    std::vector<int64_t> answered = history.answered_runs();
    size_ += page_size;  // the history's last block is taken whole
    if (!answered.empty()) {
      // `cron logs` always has the last.
      count_kept(history.answer_file(answered.back()));
      count_kept(history.answer_file(answered.back()).parent_path());
      answered.pop_back();
    }
    for (const int64_t run : answered) gather_file(history.answer_file(run));
    // The payloads before the head of the queue are those of runs that failed.
    const Path payloads = cron::payload_file(jobs_, job.id, 0).parent_path();
    for (const os::DirectoryEntry& entry : os::list_directory(payloads)) {
      if (parse_count(entry.name).value_or(INT64_MAX) <= job.queue.taken - (job.claim ? 1 : 0))
        gather_file(payloads / entry.name);
    }
  }

  void gather_file(const Path& file) {
    os::Stat status{};
    if (lstat(file.c_str(), &status) != 0) return;
    size_ += status.st_blocks * block_size;
    items_.push_back({modified_at(status), status.st_blocks * block_size, "", file});
  }

  bool try_to_remove(const std::string& id, os::Time cutoff) const {
    try {
      // Someone may have resumed it since it was listed.
      os::Stat log{};
      if (stat(session::log_in(sessions_.directory_of(id)).c_str(), &log) == 0 &&
          modified_at(log) >= std::max(cutoff, began_))
        return false;
      remove_session(data_, id, settings_);
      return true;
    } catch (const Error& error) {
      if (error.exit() != Exit::try_later) throw;
      return false;
    }
  }

  const config::Settings& settings_;
  Path data_;
  session::Store sessions_;
  cron::JobStore jobs_;
  const Retention& retention_;
  os::Time began_ = os::now();
  Path queue_file_;
  std::set<std::string> needed_;  ///< the sessions that stay, whatever their age
  Strings oversized_;
  Strings job_ids_;
  std::vector<Item> items_;
  int64_t size_ = 0;
};

}  // namespace

int64_t prune(const Retention& retention, const config::Settings& settings,
              const os::Environment& environment, const std::string& spared) {
  Pruning pruning(settings, environment, retention);
  pruning.gather(spared);
  const os::Time cutoff = pruning.find_cutoff();
  // A cache that is in use would only be filled again by the next run.
  pruning.remove_caches_before(std::min(cutoff, os::now() - time_to_resume));
  return pruning.remove_before(cutoff);
}

void remove_session(const Path& data, const std::string& id, const config::Settings& settings) {
  const session::Store store(data);
  const os::Lock lock = store.lock(id);
  session::save_go_usage(store, id, settings, usage::Ledger(data));
  store.remove(id);
}

}  // namespace zero::upkeep
