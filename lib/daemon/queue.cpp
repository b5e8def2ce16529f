#include "daemon/queue.hpp"

#include <nlohmann/json.hpp>

#include "base/version.hpp"
#include "os/atomic_file.hpp"
#include "session/store.hpp"

namespace zero::daemon {
namespace {

constexpr int64_t queue_version = 1;
constexpr int64_t most_ended = 1000;
constexpr size_t most_waiting = 1000;
constexpr size_t max_waiting_size = 64 * MiB;

/// Each line has the whole state of a run, and the last for each name counts.
std::string line_of(const Run& run) {
  Json object{{"version", queue_version},   {"name", run.name},
              {"request", run.request},     {"remote", run.is_remote},
              {"cwd", run.directory},       {"flags", run.flags.words()},
              {"prompt", run.prompt},       {"input", run.input},
              {"sessionId", run.session},   {"continues", run.continues_session},
              {"started", run.has_started}, {"warnings", run.warnings}};
  if (run.log_start) object["logStart"] = *run.log_start;
  if (run.exit)
    object.update(
        {{"exitCode", static_cast<int>(*run.exit)}, {"reason", run.reason}, {"logEnd", run.log_end}});
  return json::dump(object);
}

Run run_in(const Json& object) {
  Run run{.name = json::text(object, "name"),
          .request = json::text(object, "request"),
          .is_remote = json::flag(object, "remote"),
          .directory = json::text(object, "cwd"),
          .flags = json::texts(object, "flags"),
          .prompt = json::text(object, "prompt"),
          .input = json::text(object, "input"),
          .session = json::text(object, "sessionId"),
          .continues_session = json::flag(object, "continues"),
          .has_started = json::flag(object, "started"),
          .warnings = json::texts(object, "warnings"),
          .reason = json::text(object, "reason"),
          .log_end = static_cast<size_t>(json::count(object, "logEnd"))};
  if (object.contains("logStart")) run.log_start = json::count(object, "logStart");
  if (object.contains("exitCode")) run.exit = static_cast<Exit>(json::count(object, "exitCode") % 256);
  return run;
}

}  // namespace

std::string_view Run::state() const {
  if (!exit) return is_running ? "running" : "queued";
  return exit == Exit::done ? "done" : exit == Exit::waiting ? "waiting" : "failed";
}

Queue::Runs Queue::read(const Path& file, const std::function<void(const std::string&)>& warn) {
  Runs runs;
  std::map<std::string, std::shared_ptr<Run>> by_name;
  os::LogReader lines(file);
  for (size_t number = 1; const std::optional<std::string_view> line = lines.next(); ++number) {
    const Json object = json::parse_or_null(*line);
    refuse_if_newer(file.native(), json::count(object, "version"), queue_version);
    Run run = run_in(object);
    if (run.name.empty() || !session::is_valid_id(run.session)) {
      warn(concat(file, ", line ", number, " is damaged, and was skipped"));
      continue;
    }
    std::shared_ptr<Run>& known = by_name[run.name];
    // A name is free again once its run has been forgotten.
    if (known && known->exit && !run.exit) runs.remove(std::exchange(known, nullptr));
    if (!known) known = runs.emplace_back(std::make_shared<Run>());
    *known = std::move(run);
  }
  return runs;
}

Queue::Queue(Path file, const std::function<void(const std::string&)>& warn)
    : file_(std::move(file)), runs_(read(file_, warn)), log_(file_) {
  forget_oldest();
}

std::shared_ptr<Run> Queue::find(std::string_view name) const {
  const auto found = std::ranges::find(runs_, name, &Run::name);
  return found == runs_.end() ? nullptr : *found;
}

std::shared_ptr<Run> Queue::add(Run run) {
  size_t waiting = 0;
  size_t size = 0;
  for (const std::shared_ptr<Run>& other : runs_) {
    waiting += other->exit ? 0 : 1;
    size += other->prompt.size() + other->input.size();
  }
  if (waiting >= most_waiting || size >= max_waiting_size)
    throw Error(Exit::try_later, concat("the queue is full, with ", count_of(waiting, "run")));
  forget_oldest();
  if (!log_ || log_->size() > 2 * size_after_rewrite_ + MiB) rewrite();
  save(run, true);
  return runs_.emplace_back(std::make_shared<Run>(std::move(run)));
}

void Queue::save(const Run& run, bool durably) {
  if (!log_) log_.emplace(file_);
  log_->append(line_of(run));
  if (durably) log_->sync();
}

void Queue::forget_oldest() {
  const auto has_ended = [](const std::shared_ptr<Run>& run) { return run->exit.has_value(); };
  int64_t excess = std::ranges::count_if(runs_, has_ended) - most_ended;
  runs_.remove_if([&](const std::shared_ptr<Run>& run) { return has_ended(run) && excess-- > 0; });
}

void Queue::rewrite() {
  std::string text;
  for (const std::shared_ptr<Run>& run : runs_) text += line_of(*run) + '\n';
  log_.reset();
  os::write_private_file(file_, text);
  size_after_rewrite_ = text.size();
}

}  // namespace zero::daemon
