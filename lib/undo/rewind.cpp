#include "undo/rewind.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <span>
#include "base/error.hpp"
#include "undo/blobs.hpp"
#include "undo/place.hpp"

namespace zero::undo {
namespace {

using Transitions = std::span<const Transition>;

bool is_folder(const FileState& state) {
  return state.kind == FileState::Kind::folder;
}

/// Whether `now` is someone else's edit, or what a run made of one.
bool holds_anothers_work(Transitions transitions, const FileState& now) {
  std::vector<FileState> theirs;
  const auto is_theirs = [&](const FileState& state) {
    return std::ranges::any_of(theirs, [&](const FileState& other) { return other.same_as(state); });
  };
  for (const Transition& transition : transitions) {
    if (!transition.is_ours() || (transition.author == Transition::Author::run &&
                                  transition.before.exists() && is_theirs(transition.before)))
      theirs.push_back(transition.after);
  }
  return is_theirs(now);
}

class Planner {
 public:
  Planner(RewindPlan& plan, const Path& session_folder, bool force)
      : plan_(plan), blobs_(session_folder), force_(force) {}

  void consider(const Path& path, const Timeline& timeline) {
    const FileState now = timeline.present_state(path);
    std::vector<Transition> since = timeline.of(path, now);
    std::erase_if(since, [&](const Transition& transition) { return transition.sequence <= plan_.target; });
    const std::vector<Displacement> displacements = timeline.displacements_of(path);
    if (!displacements.empty() && displacements.back().sequence > plan_.target)
      return bring_back(path, displacements.back(), now, !since.empty() && since.back().is_ours());
    const auto is_doubtful = [](const Transition& transition) {
      return transition.author == Transition::Author::meanwhile;
    };
    const auto first = std::ranges::find_if(since, [&](const Transition& transition) {
      return transition.is_ours() || (force_ && is_doubtful(transition));
    });
    const std::string name = shown(path, plan_.folder);
    if (first == since.end()) {
      if (!is_folder(now) && std::ranges::any_of(since, is_doubtful))
        plan_.notes.push_back(name +
                              " is left alone, since someone else changed it last; --force restores it");
    } else if (!first->before.same_as(now)) {
      const bool at_stake = now.has_content() || (is_folder(now) && is_folder(first->before));
      add_step({path, now, first->before}, at_stake && holds_anothers_work({first, since.end()}, now));
    }
  }

  void skip(const Path& path, std::string_view reason) {
    plan_.skipped.push_back(shown(path, plan_.folder));
    plan_.notes.push_back(concat(plan_.skipped.back(), " cannot be rewound: ", reason));
  }

 private:
  /// A later edit doesn't hold up the whole rewind, since files such as .git/config change all the time.
  void bring_back(const Path& path, const Displacement& last, const FileState& now, bool is_now_ours) {
    if (now.same_as(last.displaced)) return;
    if (!force_ && !is_now_ours && !now.same_as(last.put_back))
      return skip(path, "it has changed since a version of it was displaced; --force brings that back");
    if (!add_step({path, now, last.displaced}, false)) return;
    plan_.notes.push_back(
        concat(shown(path, plan_.folder),
               " goes back to a change that was displaced during the run; that may have been "
               "the agent's and not yours, so look at it"));
  }

  bool add_step(Change step, bool conflicts) {
    if (const std::string obstacle = obstacle_to(step); !obstacle.empty()) {
      skip(step.path, obstacle);
      return false;
    }
    if (conflicts && !force_) plan_.conflicts.push_back(shown(step.path, plan_.folder));
    plan_.steps.push_back(std::move(step));
    return true;
  }

  std::string obstacle_to(const Change& step) const {
    if (!step.after->is_kept()) return concat("it was not kept (", reasons_not_kept, ")");
    if (step.after->has_content() && !blobs_.get(step.after->blob))
      return "its checkpoint is missing or damaged";
    if (step.before->is_kept() || force_) return "";
    return concat("what it holds now was not kept (", reasons_not_kept,
                  "), so this could not be undone; --force does it anyway");
  }

  RewindPlan& plan_;
  Blobs blobs_;
  bool force_;
};

/// Opens up the folders, so that a read-only one doesn't keep its files.
void open_up(const Change& step) {
  if (!is_folder(*step.before)) return;
  FileState writable = *step.before;
  writable.mode |= S_IRWXU;
  if (writable.mode != step.before->mode) Place(step.path).set_owner_and_mode(writable);
}

/// A folder that was made stays if it holds something that is not covered, such as a build's output.
void clear_away(const Change& step) {
  if (!step.before->exists() || step.before->kind == step.after->kind) return;
  if (!Place(step.path).remove() && step.after->exists())
    throw Error(concat("cannot restore ", step.path, ": a folder is in its place"));
}

}  // namespace

RewindPlan::RewindPlan(const Path& session_folder, const Timeline& timeline, int64_t target_sequence,
                       bool force)
    : target(target_sequence), folder(timeline.folder()), notes(timeline.damage()) {
  Planner planner(*this, session_folder, force);
  for (const Path& path : timeline.paths()) {
    try {
      planner.consider(path, timeline);
    } catch (const SystemError& error) {
      planner.skip(path, error.what());
    }
  }
  const Strings gaps = timeline.gaps_after(target);
  notes.insert(notes.end(), gaps.begin(), gaps.end());
  if (gaps.empty() && timeline.has_commands_after(target))
    notes.emplace_back("commits, and what commands did to files that git ignores, are not taken back");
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
  Blobs blobs(log.folder());
  for (const Change& step : plan.steps) {
    if (step.before->blob.empty() || blobs.put(Place(step.path).content().value_or("")) == step.before->blob)
      continue;
    throw Error(Exit::try_later, concat(step.path, " is being changed right now, so nothing was rewound"));
  }
  blobs.sync();
  log.append("session_rewind", {{"targetSequence", plan.target},
                                {"report", plan.report()},
                                {"files", files_json(plan.steps, plan.folder)}});
  log.sync();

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
  for_each(plan.steps, [&](const Change& step) {
    if (step.after->exists())
      Place(step.path, Place::Parents::made)
          .put(*step.after, step.after->has_content() ? blobs.get(step.after->blob).value() : "");
  });
  for_each(children_first, [](const Change& step) {
    if (step.after->exists()) Place(step.path).set_owner_and_mode(*step.after);
  });
  return failures;
}

}  // namespace zero::undo
