#include "undo/timeline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "base/encoding.hpp"
#include "tools/builtin.hpp"
#include "undo/anchored_path.hpp"

namespace zero::undo {
namespace {

/// The Go program's times are whole seconds.
constexpr Duration go_clock_step = 1s;

bool is_untouched(const FileState& now, const FileState& then) {
  return now.has_content() && now.same_as(then) && now.changed_at == then.changed_at;
}

}  // namespace

Timeline::Timeline(const Path& session_directory, const session::Summary& summary) {
  std::error_code gone;
  directory_ = std::filesystem::weakly_canonical(summary.cwd, gone);
  session::RecordReader reader(session_directory);
  reader.read([this](const session::Record& record) { take(record); });
  damage_ = reader.damage();
  for (auto& [path, sightings] : sightings_) std::ranges::stable_sort(sightings, {}, &Sighting::sequence);
}

void Timeline::take(const session::Record& record) {
  const os::Time time = os::parse_rfc3339(record.created_at).value_or(last_time_);
  const Json& payload = record.payload;
  if (record.type == "run_start") directory_ = json::text(payload, "cwd");
  if (record.type == "run_start" || (record.type == "session_fork" && record.sequence == 1) ||
      (record.type == "session_rewind" && payload.contains("files")))
    runs_.emplace_back();
  Run& run = runs_.back();
  run.ended = time + go_clock_step;
  if (record.type == "session_processes") run.has_processes = json::flag(payload, "running");
  take_commands(record, time);
  take_files(record);
  take_window(record, time);
  last_time_ = time;
}

void Timeline::take_commands(const session::Record& record, os::Time time) {
  Run& run = runs_.back();
  std::vector<Span>* commands = run.window ? &windows_[*run.window].commands : nullptr;
  if (record.type == "tool_call" && !is_one_of(json::text(record.payload, "sideEffect"), "none read write")) {
    run.open_command = {record.sequence, time, os::Time::max()};
    if (commands) commands->push_back(*run.open_command);
    if (run.by_go && tools::reaches_shell(json::text(record.payload, "name")))
      run.last_unrecorded_command = record.sequence;
  } else if (record.type == "tool_result") {
    run.open_command.reset();
    if (commands && !commands->empty()) commands->back().until = std::min(commands->back().until, time);
  } else if (record.type == "session_snapshot") {
    // The shell asks for the snapshot once its call is recorded, but it shows the state before that call.
    run.window = windows_.size();
    windows_.push_back({run.open_command ? run.open_command->sequence - 1 : record.sequence});
    if (run.open_command) windows_.back().commands.push_back(*run.open_command);
  }
}

void Timeline::take_window(const session::Record& record, os::Time time) {
  Run& run = runs_.back();
  if (!run.window) return;
  Window& window = windows_[*run.window];
  const Json& payload = record.payload;
  if (record.type == "provider_usage" || record.type == "user_reply")
    window.waits.push_back({last_time_, time - file_clock_lag, run.has_processes});
  if (record.type != "session_snapshot" && record.type != "session_changes") return;
  for (const Json& gap : json::items(payload, "gaps"))
    window.gaps.push_back(gap.is_string() ? gap.get<std::string>() : "");
  if (record.type != "session_changes") return;
  for (const Json& path : json::items(payload, "byOthers")) {
    if (path.is_string()) window.by_others.push_back(directory_ / from_storable(path.get<std::string>()));
  }
  for (const Json& head : json::items(payload, "heads"))
    window.heads.push_back(
        {Head::from_json(json::member(head, "before")), Head::from_json(json::member(head, "after"))});
  window.last = record.sequence;
  window.ended = os::parse_rfc3339(json::text(payload, "endedAt")).value_or(time);
  run.window.reset();
}

void Timeline::take_files(const session::Record& record) {
  const size_t run = runs_.size() - 1;
  const std::optional<size_t> window = runs_[run].window;
  if (record.type == "session_checkpoint_dropped") {
    const int64_t dropped = json::count(record.payload, "sequence");
    for (auto& [path, sightings] : sightings_)
      std::erase_if(sightings, [&](const Sighting& one) { return one.maker && one.sequence == dropped; });
  }
  for (const Change& change : changes_in(record.payload, directory_)) {
    if (record.type == "session_displaced") {
      if (change.before && change.after)
        displacements_[change.path].push_back({record.sequence, *change.before, *change.after});
      continue;
    }
    std::vector<Sighting>& sightings = sightings_[change.path];
    if (record.type == "session_changes") {
      if (change.before && window) sightings.push_back({windows_[*window].snapshot, run, *change.before});
      if (change.after)
        sightings.push_back({record.sequence, run, *change.after, std::nullopt, window, change.by});
      if (change.is_ignored) ignored_.insert(change.path);
    } else if (change.before) {
      sightings.push_back({record.sequence, run, *change.before, std::nullopt, window, change.by});
      sightings.push_back({record.sequence, run, change.after.value_or(*change.before),
                           record.type == "session_rewind" ? Author::rewind : Author::run});
    }
    if (sightings.empty()) sightings_.erase(change.path);
  }
}

std::vector<Path> Timeline::paths() const {
  std::vector<Path> paths;
  paths.reserve(sightings_.size());
  for (const auto& [path, sightings] : sightings_) paths.push_back(path);
  for (const auto& [path, displacements] : displacements_) {
    if (!sightings_.contains(path)) paths.push_back(path);
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<Displacement> Timeline::displacements_of(const Path& path) const {
  return displacements_.contains(path) ? displacements_.at(path) : std::vector<Displacement>();
}

std::vector<Transition> Timeline::of(const Path& path, const std::optional<FileState>& now) const {
  if (!sightings_.contains(path)) return {};
  std::vector<Sighting> sightings = sightings_.at(path);
  sightings.push_back({INT64_MAX, runs_.size(), now.value_or(sightings.back().state)});
  std::vector<Transition> transitions;
  for (size_t i = 1; i < sightings.size(); ++i) {
    const Sighting& earlier = sightings[i - 1];
    Sighting& later = sightings[i];
    // A write is recorded before it is made, so it may have failed, or been cut off.
    if (later.maker && is_untouched(sightings[i + 1].state, earlier.state)) {
      later = earlier;
    } else if (later.maker) {
      transitions.push_back({later.sequence, *later.maker, earlier.state, later.state});
    } else if (!later.state.same_as(earlier.state)) {
      transitions.push_back(between(earlier, later));
    }
  }
  return transitions;
}

Transition Timeline::between(const Sighting& earlier, const Sighting& later) const {
  const Run& run = runs_[earlier.run];
  const os::Time when = later.state.changed_at;
  Transition transition{later.sequence, Author::others, earlier.state, later.state};
  // The Go program recorded only what a file held before a write.
  if (run.by_go && when <= run.ended) return {earlier.sequence, Author::run, earlier.state, later.state};
  if (earlier.run != later.run || !later.window) return transition;
  const Window& window = windows_[*later.window];
  const auto wait = std::ranges::find_if(
      window.waits, [&](const Wait& one) { return when > one.from && when < one.until; });
  const bool in_a_wait = wait != window.waits.end();
  if (later.by) {
    transition.author = *later.by;
  } else if (in_a_wait && wait->has_processes) {
    transition.author = Author::unknown;
  } else {
    const bool by_another =
        (later.state.has_content() && in_a_wait) || (later.state.exists() && when > window.ended);
    transition.author = by_another ? Author::meanwhile : Author::run;
  }
  const auto command = std::ranges::find_if(window.commands, [&](const Span& span) {
    return span.sequence > earlier.sequence && span.until >= when;
  });
  if (command != window.commands.end()) transition.sequence = std::min(command->sequence, later.sequence);
  return transition;
}

FileState Timeline::present_state(const Path& path) const {
  const AnchoredPath place(path);
  FileState state = place.state();
  const bool was_kept = displacements_.contains(path) || sightings_.at(path).back().state.is_kept();
  const std::optional<std::string> content = was_kept ? place.content() : std::nullopt;
  if (content) state.blob = sha256_hex(*content);
  return state;
}

bool Timeline::is_ignored_output(const Path& path) const {
  return ignored_.contains(path) && std::ranges::none_of(sightings_.at(path), [](const Sighting& one) {
           return one.maker == Author::run;
         });
}

bool Timeline::Window::comes_after(int64_t sequence) const {
  return (commands.empty() || !waits.empty() ? last : commands.back().sequence) > sequence;
}

std::set<Path> Timeline::changed_by_others_after(int64_t sequence) const {
  std::set<Path> paths;
  for (const Window& window : windows_) {
    if (window.comes_after(sequence)) paths.insert(window.by_others.begin(), window.by_others.end());
  }
  return paths;
}

std::vector<HeadMove> Timeline::heads_moved_after(int64_t sequence) const {
  std::map<Path, HeadMove> by_checkout;
  for (const Window& window : windows_) {
    if (!window.comes_after(sequence)) continue;
    for (const HeadMove& move : window.heads)
      by_checkout.try_emplace(move.before.checkout, move).first->second.after = move.after;
  }
  std::vector<HeadMove> moves;
  moves.reserve(by_checkout.size());
  for (const auto& [checkout, move] : by_checkout) moves.push_back(move);
  return moves;
}

Strings Timeline::gaps_after(int64_t sequence) const {
  Strings gaps;
  const auto add = [&](const std::string& gap) {
    const std::string sentence = "what commands changed is not covered, since " + gap;
    if (std::ranges::find(gaps, sentence) == gaps.end()) gaps.push_back(sentence);
  };
  if (runs_.front().last_unrecorded_command > sequence) add("the Go program took no snapshots");
  for (const Window& window : windows_) {
    if (window.comes_after(sequence)) std::ranges::for_each(window.gaps, add);
  }
  return gaps;
}

bool Timeline::has_commands_after(int64_t sequence) const {
  return std::ranges::any_of(windows_, [&](const Window& window) { return window.comes_after(sequence); });
}

bool Timeline::splits_commands_at(int64_t sequence) const {
  return std::ranges::any_of(windows_, [&](const Window& window) {
    return !window.commands.empty() && window.commands.front().sequence <= sequence &&
           window.commands.back().sequence > sequence;
  });
}

}  // namespace zero::undo
