#include "undo/diff.hpp"

#include <algorithm>
#include "base/error.hpp"
#include "mask/stand_in.hpp"
#include "undo/git_patch.hpp"
#include "undo/revert.hpp"
#include "workspace/git_index.hpp"
#include "workspace/resolve.hpp"
#include "workspace/secret_names.hpp"

namespace zero::undo {
namespace {

class DiffWriter {
 public:
  DiffWriter(const Path& session_directory, const Timeline& timeline, const mask::Masker& masker)
      : blobs_(session_directory),
        timeline_(timeline),
        masker_(masker),
        top_(workspace::checkout_top(timeline.directory()).value_or(timeline.directory())) {}

  void write(const std::function<void(std::string_view)>& print) {
    for (const Path& path : timeline_.paths()) or_leave_out(path, [&] { note_change(path); });
    const std::map<std::string, std::string> moved_from = take_moves();
    for (const auto& one : changes_) {
      const auto origin = moved_from.find(one.first);
      or_leave_out(one.first, [&] {
        print(origin == moved_from.end() ? patch_between(one.first, one.second)
                                         : git_rename(origin->second, one.first));
      });
    }
  }

  DiffReport report;

 private:
  void or_leave_out(const std::string& name, const std::function<void()>& work) {
    try {
      work();
    } catch (const SystemError& error) {
      leave_out(name, error.what());
    }
  }

  /// Pairs each new file with a deleted one that was the same, and drops that one's change. Neither is then
  /// read.
  std::map<std::string, std::string> take_moves() {
    const auto identity = [](const std::string& name, const Revision& there, const Revision& not_there) {
      const bool may_move = there.state.has_content() && !there.content && !not_there.state.exists() &&
                            there.state.size > 0 && there.state.is_kept() && !name.starts_with('/') &&
                            !workspace::is_candidate_path(name);
      return may_move
                 ? concat(there.state.blob, static_cast<int>(there.state.kind), there.state.mode & S_IXUSR)
                 : "";
    };
    std::multimap<std::string, std::string> deleted;
    for (const auto& [name, change] : changes_)
      deleted.emplace(identity(name, change.before, change.after), name);
    deleted.erase("");
    std::map<std::string, std::string> moved_from;
    std::set<std::string> origins;
    for (const auto& [name, change] : changes_) {
      const std::string wanted = identity(name, change.after, change.before);
      const auto twin = deleted.lower_bound(wanted);
      if (twin == deleted.end() || twin->first != wanted) continue;
      origins.insert(moved_from[name] = twin->second);
      deleted.erase(twin);
    }
    std::erase_if(changes_, [&](const auto& one) { return origins.contains(one.first); });
    return moved_from;
  }

  void note_change(const Path& path) {
    if (timeline_.is_ignored_output(path) && is_untracked(path)) return;
    std::vector<Transition> all = timeline_.of(path, timeline_.present_state(path));
    // Restoring a displaced file, or undoing that, doesn't count as a change by the session.
    for (const Displacement& displacement : timeline_.displacements_of(path)) {
      std::erase_if(all, [&](const Transition& transition) {
        return transition.author == Author::rewind && (transition.after.same_as(displacement.displaced) ||
                                                       transition.before.same_as(displacement.displaced));
      });
    }
    const std::string name = shown(path, top_);
    const auto end = std::find_if(all.rbegin(), all.rend(), std::mem_fn(&Transition::is_ours)).base();
    const auto hides_ours = [](const Transition& transition) {
      return transition.author == Author::meanwhile && transition.after.has_content();
    };
    if (std::any_of(end, all.end(), hides_ours))
      report.notes.push_back(concat("someone else changed ", name, " last, and that is left out"));
    const auto is_in_doubt = [](const Transition& transition) {
      return transition.author == Author::unknown &&
             (transition.before.has_content() || transition.after.has_content());
    };
    if (std::ranges::any_of(all, is_in_doubt))
      leave_out(concat("a change to ", name), "the run or someone else may have made it");
    std::optional<NetChange> change = net_change(all, blobs_);
    if (!change) return;
    if (change->includes_others) {
      report.notes.push_back(concat(name, " includes what someone else changed in between"));
      report.exact = false;
    }
    changes_.emplace_back(name, std::move(*change));
  }

  std::string leave_out(const std::string& name, std::string_view reason) {
    report.notes.push_back(concat(name, " is left out: ", reason));
    report.exact = false;
    return "";
  }

  /// Another clone lacks such a file, so a patch for it would not apply there.
  bool is_untracked(const Path& path) {
    if (!tracked_) {
      tracked_.emplace();
      workspace::visit_git_index(top_, [&](const workspace::IndexEntry& entry) {
        if (timeline_.is_ignored_output(top_ / entry.path)) tracked_->insert(top_ / entry.path);
      });
    }
    return workspace::checkout_top(top_) && !tracked_->contains(path);
  }

  std::string patch_between(const std::string& name, const NetChange& change) {
    const FileState& before = change.before.state;
    const FileState& after = change.after.state;
    if (!before.has_content() && !after.has_content()) return "";
    if (name.starts_with('/')) return leave_out(name, concat("it is outside ", top_));
    if (!before.is_kept() || !after.is_kept())
      return leave_out(name, concat("it was not kept (", reasons_not_kept, ")"));
    const std::optional<std::string> old_content = change.before.read(blobs_);
    const std::optional<std::string> new_content = change.after.read(blobs_);
    if (!old_content || !new_content) return leave_out(name, "its checkpoint is missing or damaged");
    // The masker knows only the values that the file holds now.
    if (workspace::is_candidate_path(name) &&
        (mask::stand_in_for(name, *old_content) || mask::stand_in_for(name, *new_content)))
      return leave_out(name, "it is a secret");
    GitPatch patch = git_patch(name, {before, *old_content}, {after, *new_content}, masker_);
    if (patch.masked)
      report.notes.push_back(concat("masked a secret in ", name, ", so its patch won't apply as it is"));
    report.exact &= !patch.masked;
    return std::move(patch.text);
  }

  Blobs blobs_;
  const Timeline& timeline_;
  const mask::Masker& masker_;
  Path top_;
  std::vector<std::pair<std::string, NetChange>> changes_;
  std::optional<std::set<Path>> tracked_;  ///< those of the ignored files that git tracks
};

}  // namespace

DiffReport write_diff(const Path& session_directory, const Timeline& timeline, const mask::Masker& masker,
                      const std::function<void(std::string_view)>& print) {
  DiffWriter writer(session_directory, timeline, masker);
  const Strings gaps = timeline.gaps_after(0);
  writer.report = {gaps, gaps.empty() && timeline.damage().empty()};
  writer.report.notes.insert(writer.report.notes.end(), timeline.damage().begin(), timeline.damage().end());
  writer.write(print);
  return writer.report;
}

}  // namespace zero::undo
