#include "undo/rewind.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "undo/activity.hpp"
#include "undo/anchored_path.hpp"
#include "undo/disk.hpp"
#include "undo/revert.hpp"

namespace zero::undo {
namespace {

constexpr size_t most_left_alone_named = 10;

class Planner {
 public:
  Planner(RewindPlan& plan, const Path& session_directory, bool force)
      : plan_(plan), blobs_(session_directory), force_(force) {}

  void consider(const Path& path, const Timeline& timeline) {
    const FileState now = timeline.present_state(path);
    std::vector<Transition> since = timeline.of(path, now);
    std::erase_if(since, [&](const Transition& transition) { return transition.sequence <= plan_.target; });
    const std::vector<Displacement> displacements = timeline.displacements_of(path);
    if (!displacements.empty() && displacements.back().sequence > plan_.target)
      return bring_back(path, displacements.back(), now, !since.empty() && since.back().is_ours());
    const auto has_any_by = [&](Author author) {
      return std::ranges::find(since, author, &Transition::author) != since.end();
    };
    const bool is_in_doubt = has_any_by(Author::unknown);
    const bool may_hide_ours = has_any_by(Author::meanwhile);
    std::erase_if(since, [&](const Transition& transition) {
      return transition.author == Author::others || (transition.author == Author::meanwhile && !force_);
    });
    if (since.empty() && may_hide_ours && !now.is_directory())
      plan_.notes.push_back(
          concat(shown(path, plan_.directory),
                 " is left alone, since someone else changed it last; --force restores it"));
    if (since.empty() || since.front().before.same_as(now)) return;
    if (force_) {
      add_step({path, now, since.front().before});
    } else if (!is_in_doubt) {
      take_back(path, since, now, timeline.is_ignored_output(path));
    } else if (now.has_content() || since.front().before.has_content()) {
      skip(path, "someone else may have changed it while the run's command ran; --force takes that back too");
    }
  }

  void skip(const Path& path, std::string_view reason) {
    plan_.skipped.push_back(shown(path, plan_.directory));
    plan_.notes.push_back(concat(plan_.skipped.back(), " cannot be rewound: ", reason));
  }

 private:
  void take_back(const Path& path, const std::vector<Transition>& own, const FileState& now,
                 bool is_ignored) {
    const bool is_as_left = now.same_as(own.back().after);
    Revision present{now, is_as_left || now.blob.empty() ? std::nullopt : AnchoredPath(path).content()};
    // The Go program didn't record what it wrote, so that can't be told from a later edit.
    const bool is_unrecorded = own.back().before.same_as(own.back().after) && !is_as_left;
    std::optional<Revision> reverted = is_unrecorded ? std::nullopt : revert(own, std::move(present), blobs_);
    if (reverted && reverted->state.same_as(now)) return;
    // A log or a database changes all the time, and must not hold up the rest.
    if (!reverted && is_ignored)
      return skip(path, "someone else has changed it since; --force overwrites that");
    if (reverted && reverted->content) plan_.merged[path] = std::move(*reverted->content);
    if (add_step({path, now, reverted ? reverted->state : own.front().before}) && !reverted)
      plan_.conflicts.push_back(shown(path, plan_.directory));
  }

  /// A later edit doesn't hold up the whole rewind, since files such as .git/config change all the time.
  void bring_back(const Path& path, const Displacement& last, const FileState& now, bool is_now_ours) {
    if (now.same_as(last.displaced)) return;
    if (!force_ && !is_now_ours && !now.same_as(last.put_back))
      return skip(path, "it has changed since a version of it was displaced; --force brings that back");
    if (!add_step({path, now, last.displaced})) return;
    plan_.notes.push_back(
        concat(shown(path, plan_.directory),
               " goes back to a change that was displaced during the run; that may have been "
               "the agent's and not yours, so look at it"));
  }

  bool add_step(Change step) {
    if (const std::string obstacle = obstacle_to(step); !obstacle.empty()) {
      skip(step.path, obstacle);
      return false;
    }
    plan_.steps.push_back(std::move(step));
    return true;
  }

  std::string obstacle_to(const Change& step) const {
    if (!step.after->is_kept()) return concat("it was not kept (", reasons_not_kept, ")");
    if (step.after->has_content() && !plan_.merged.contains(step.path) && !blobs_.get(step.after->blob))
      return "its checkpoint is missing or damaged";
    if (step.before->is_kept() || force_) return "";
    return concat("what it holds now was not kept (", reasons_not_kept,
                  "), so this could not be undone; --force does it anyway");
  }

  RewindPlan& plan_;
  Blobs blobs_;
  bool force_;
};

/// Opens up the directories, so that a read-only one doesn't keep its files.
void open_up(const Change& step) {
  if (!step.before->is_directory()) return;
  FileState writable = *step.before;
  writable.mode |= S_IRWXU;
  if (writable.mode != step.before->mode) AnchoredPath(step.path).set_owner_and_mode(writable);
}

Error changed_during_rewind(const Change& step) {
  return Error(concat(step.path, " was changed during the rewind, and is left as it is"));
}

/// Throws unless the path is still as the plan found it. Gives its content, if that was kept.
std::optional<std::string> require_as_planned(const Change& step, const AnchoredPath& place) {
  FileState now = place.state();
  std::optional<std::string> content = step.before->blob.empty() ? std::nullopt : place.content();
  if (content) now.blob = sha256_hex(*content);
  if (now.has_content() && !now.same_as(*step.before)) throw changed_during_rewind(step);
  return content;
}

/// A directory that was made stays if it holds something else, such as a build's output or another run's
/// file.
void clear_away(const Change& step) {
  if (!step.before->exists() || step.before->kind == step.after->kind) return;
  const std::optional<os::Lock> lock = os::Lock::take_name(step.path);
  const AnchoredPath place(step.path);
  require_as_planned(step, place);
  if (!place.remove() && step.after->exists())
    throw Error(concat("cannot restore ", step.path, ": a directory is in its place"));
}

void restore(const Change& step, const Blobs& blobs) {
  if (!step.after->exists()) return;
  const std::string content = step.after->has_content() ? blobs.get(step.after->blob).value() : "";
  const AnchoredPath place(step.path, AnchoredPath::Parents::made);
  const std::optional<os::Lock> lock = os::Lock::take_name(step.path);
  if (!place.put(*step.after, content, require_as_planned(step, place))) throw changed_during_rewind(step);
}

void note_others(const Timeline& timeline, RewindPlan& plan) {
  std::set<Path> paths = timeline.changed_by_others_after(plan.target);
  for (const Change& step : plan.steps) paths.erase(step.path);
  size_t count = 0;
  for (const Path& path : paths) {
    if (++count <= most_left_alone_named)
      plan.notes.push_back(shown(path, plan.directory) + " is left alone, since someone else changed it");
  }
  if (count > most_left_alone_named)
    plan.notes.push_back(concat("and so are ", count - most_left_alone_named, " more"));
}

void note_heads(const Timeline& timeline, RewindPlan& plan) {
  for (const auto& [before, after] : timeline.heads_moved_after(plan.target)) {
    const Head now = Head::of(before.checkout);
    if (now == before || before == after) continue;
    plan.head_commands.push_back(before.command_to_restore(now));
    if (now != after)
      plan.notes.push_back(
          concat("HEAD of ", before.checkout,
                 " has moved again since the run, so to restore it also takes back those later commits"));
  }
}

}  // namespace

RewindPlan::RewindPlan(const Path& session_directory, const Timeline& timeline, int64_t target_sequence,
                       bool force)
    : target(target_sequence), directory(timeline.directory()), notes(timeline.damage()) {
  Planner planner(*this, session_directory, force);
  for (const Path& path : timeline.paths()) {
    try {
      planner.consider(path, timeline);
    } catch (const SystemError& error) {
      planner.skip(path, error.what());
    }
  }
  const Strings gaps = timeline.gaps_after(target);
  notes.insert(notes.end(), gaps.begin(), gaps.end());
  has_gaps = !gaps.empty() || !timeline.damage().empty();
  note_others(timeline, *this);
  note_heads(timeline, *this);
  if (gaps.empty() && timeline.has_commands_after(target))
    notes.emplace_back(
        "what commands did in .git and in dependency, build and cache directories is not taken back");
  if (timeline.splits_commands_at(target))
    notes.emplace_back(
        "a file that commands changed both before and after this point goes back to how it was before them");
}

size_t RewindPlan::restored() const {
  return std::ranges::count_if(steps, [](const Change& step) { return step.after->has_content(); });
}

size_t RewindPlan::deleted() const {
  return std::ranges::count_if(
      steps, [](const Change& step) { return step.before->has_content() && !step.after->has_content(); });
}

Json RewindPlan::report() const {
  Json report{{"targetSequence", target}, {"filesRestored", restored()}, {"filesDeleted", deleted()}};
  if (!skipped.empty()) report["skipped"] = skipped;
  return report;
}

Strings rewind(session::Log& log, const RewindPlan& plan) {
  Blobs blobs(log.directory());
  for (const Change& step : plan.steps) {
    if (step.before->blob.empty() ||
        blobs.put(AnchoredPath(step.path).content().value_or("")) == step.before->blob)
      continue;
    throw Error(Exit::try_later, concat(step.path, " is being changed right now, so nothing was rewound"));
  }
  for (const auto& [path, content] : plan.merged) blobs.put(content);
  blobs.sync();
  Json payload{{"targetSequence", plan.target},
               {"report", plan.report()},
               {"files", files_json(plan.steps, plan.directory)}};
  if (plan.drops_tasks) payload["dropsTasks"] = true;
  log.append("session_rewind", std::move(payload));
  log.sync();

  Footprint footprint{.is_complete = true};
  for (const Change& step : plan.steps) footprint.paths.insert(step.path);
  std::optional<Announcement> announcement(std::in_place, log, std::vector<Path>(), footprint);
  Strings failures;
  std::set<Path> failed;
  const auto for_each = [&](const auto& steps, const std::function<void(const Change&)>& act) {
    for (const Change& step : steps) {
      try {
        if (!failed.contains(step.path)) act(step);
      } catch (const Error& error) {
        failed.insert(step.path);
        failures.emplace_back(error.what());
      }
    }
  };
  const std::vector<Change> children_first(plan.steps.rbegin(), plan.steps.rend());
  for_each(plan.steps, open_up);
  for_each(children_first, clear_away);
  for_each(plan.steps, [&](const Change& step) { restore(step, blobs); });
  for_each(children_first, [](const Change& step) {
    if (step.after->exists()) AnchoredPath(step.path).set_owner_and_mode(*step.after);
  });
  announcement.reset();
  forget_activities(shared_directory_for(log.directory()));
  return failures;
}

}  // namespace zero::undo
