#include "undo/revert.hpp"

#include "base/encoding.hpp"
#include "base/line_merge.hpp"

namespace zero::undo {
namespace {

bool has_same_content(const FileState& a, const FileState& b) {
  return a.kind == b.kind && a.is_kept() && a.blob == b.blob;
}

std::optional<Revision> merge_without(const Transition& transition, const Revision& latest,
                                      const Blobs& blobs) {
  const std::optional<std::string> base = blobs.get(transition.after.blob);
  const std::optional<std::string> ours = blobs.get(transition.before.blob);
  const std::optional<std::string> theirs = latest.read(blobs);
  Revision merged{latest.state};
  if (base && ours && theirs) merged.content = merge_lines(*base, *ours, *theirs, MergeRules::revert);
  if (!merged.content) return std::nullopt;
  merged.state.size = std::ssize(*merged.content);
  merged.state.blob = sha256_hex(*merged.content);
  return merged;
}

std::optional<Revision> revert_one(const Transition& transition, Revision latest, const Blobs& blobs) {
  const FileState& before = transition.before;
  const FileState& after = transition.after;
  if (latest.state.same_as(after)) return Revision{before};
  if (latest.state.same_as(before)) return latest;
  // A new file's mode may come from its directory's ACL, and so differ from what was recorded.
  if (!before.exists() && has_same_content(latest.state, after)) return Revision{before};
  for (const FileState* state : {&before, &after, &std::as_const(latest.state)}) {
    if (state->kind != FileState::Kind::file) return std::nullopt;
  }
  const mode_t mode = latest.state.mode == after.mode ? before.mode : latest.state.mode;
  std::optional<Revision> reverted = has_same_content(before, after) ? std::move(latest)
                                     : has_same_content(latest.state, after)
                                         ? Revision{before}
                                         : merge_without(transition, latest, blobs);
  if (reverted) reverted->state.mode = mode;
  return reverted;
}

}  // namespace

std::optional<std::string> Revision::read(const Blobs& blobs) const {
  if (!state.has_content()) return "";
  return content ? content : blobs.get(state.blob);
}

std::optional<Revision> revert(std::span<const Transition> own, Revision latest, const Blobs& blobs) {
  std::optional<Revision> revision = std::move(latest);
  for (auto last = own.rbegin(); last != own.rend() && revision && !revision->state.same_as(own[0].before);) {
    // Consecutive transitions are reverted as one, since a later one may have undone an earlier one.
    Transition joined = *last;
    for (++last; last != own.rend() && last->after.same_as(joined.before); ++last)
      joined.before = last->before;
    if (!joined.before.same_as(joined.after)) revision = revert_one(joined, std::move(*revision), blobs);
  }
  return revision;
}

std::optional<NetChange> net_change(std::vector<Transition> transitions, const Blobs& blobs) {
  std::erase_if(transitions, std::not_fn(&Transition::is_ours));
  if (transitions.empty()) return std::nullopt;
  const Revision after{transitions.back().after};
  const std::optional<Revision> before = revert(transitions, after, blobs);
  NetChange change{before.value_or(Revision{transitions.front().before}), after, !before};
  return change.before.state.same_as(after.state) ? std::nullopt : std::optional(std::move(change));
}

}  // namespace zero::undo
