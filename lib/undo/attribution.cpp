#include "undo/attribution.hpp"

#include <algorithm>
#include "undo/disk.hpp"

namespace zero::undo {
namespace {

/// A killed run's commands may outlive it by this much.
constexpr Duration longest_dying = 500ms;

/// When a path last changed.
struct ChangeTime {
  os::Time when;
  bool is_exact;  ///< if not, it is a directory's, which moves with every name that comes or goes there
};

ChangeTime time_of(const Change& change, const CommandWindow& window) {
  const auto is_recent = [&](os::Time when) { return when >= window.from; };
  if (is_recent(change.after->changed_at)) return {change.after->changed_at, change.after->has_content()};
  // What came with a renamed directory has kept its older time.
  for (Path above = change.path.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    os::Stat status{};
    if (lstat(above.c_str(), &status) == 0 && is_recent(FileState(status).changed_at))
      return {FileState(status).changed_at, false};
  }
  // The file system's clock is coarse, or behind ours.
  return {window.until, false};
}

Evidence evidence_from(const Activity& activity, const Change& change, os::Time when) {
  const auto holds_it = [&](const Path& root) { return is_within(change.path, root); };
  if (when + file_clock_lag < activity.from ||
      (!activity.roots.empty() && std::ranges::none_of(activity.roots, holds_it)))
    return Evidence::none;
  const bool is_directory = change.after->is_directory() || (change.before && change.before->is_directory());
  return activity.footprint.evidence_for(change.path, is_directory,
                                         change.before && !change.before->exists());
}

/// The last change came after the activity ended, but the activity may have made an earlier change.
Author author_of_late_change(const Activity& own, Evidence evidence, ChangeTime time, bool is_end_known) {
  const bool may_be_in_time = !time.is_exact || (own.was_killed && time.when < own.until + longest_dying);
  if (evidence > Evidence::possible) return may_be_in_time ? Author::run : Author::unknown;
  return may_be_in_time || !is_end_known ? Author::unknown : Author::meanwhile;
}

std::set<std::string> with_descendants(const std::string& session, const std::vector<Activity>& activities) {
  std::set<std::string> sessions{session};
  for (size_t known = 0; std::exchange(known, sessions.size()) < sessions.size();) {
    for (const Activity& activity : activities) {
      if (sessions.contains(activity.caller)) sessions.insert(activity.session);
    }
  }
  return sessions;
}

}  // namespace

Attribution::Attribution(const Path& session_directory, const CommandWindow& window)
    : session_(session_directory.filename()), window_(window) {
  std::vector<Activity> all = read_activities(shared_directory_for(session_directory));
  const std::set<std::string> family = with_descendants(session_, all);
  for (Activity& activity : all) {
    if (activity.until < window.from) continue;
    if (activity.session == session_ && activity.was_killed) activity.until = window.until;
    (family.contains(activity.session) ? own_ : others_).push_back(std::move(activity));
  }
  // Its own announcement is missing if the disk was full, or if zero 0.10 ran the command.
  if (own_.empty())
    own_.push_back({.session = session_, .from = window.from, .until = window.until, .was_killed = true});
}

std::optional<Author> Attribution::author_of(const Change& change) const {
  const ChangeTime time = time_of(change, window_);
  Evidence theirs = Evidence::none;
  for (const Activity& other : others_) {
    if (other.from <= window_.until + longest_dying)
      theirs = std::max(theirs, evidence_from(other, change, time.when));
  }
  // Of two that are as likely, the one that ran longer counts.
  const auto weight = [&](const Activity& own) {
    return std::pair(evidence_from(own, change, time.when), own.until);
  };
  const Activity& likeliest = *std::ranges::max_element(own_, {}, weight);
  const Evidence ours = evidence_from(likeliest, change, time.when);

  if (ours == Evidence::none || ours < theirs) return Author::others;
  if (window_.was_written_outside && window_.was_written_outside(change)) {
    if (ours > Evidence::possible) return Author::unknown;
    return change.before && !change.before->exists() ? Author::others : Author::meanwhile;
  }
  if (time.when > likeliest.until) {
    const Author author = author_of_late_change(likeliest, ours, time, window_.is_end_known);
    if (author != Author::run) return author;
  }
  const auto builds_on_it = [&](const Activity& own) { return builds_on_anothers_edit(own, change); };
  if (ours == theirs || std::ranges::any_of(own_, builds_on_it)) return Author::unknown;
  return ours == Evidence::possible && likeliest.session == session_ ? std::nullopt
                                                                     : std::optional(Author::run);
}

/// In a long window, as with a specialist or a process that lives on, a user may edit a file before we do.
bool Attribution::builds_on_anothers_edit(const Activity& own, const Change& change) const {
  const auto found = own.found.find(change.path);
  if (found == own.found.end() || found->second < window_.from) return false;
  const os::Time when = found->second;
  return std::ranges::none_of(own_, [&](const Activity& earlier) {
    // A background process overlaps every change, so it is blamed only for the paths that it names.
    const Evidence needed = earlier.until < own.from ? Evidence::possible : Evidence::named;
    return earlier.from < own.from && when <= earlier.until && evidence_from(earlier, change, when) >= needed;
  });
}

bool Attribution::ran_unknown_program() const {
  return std::ranges::any_of(own_, [](const Activity& own) { return !own.footprint.is_complete; });
}

}  // namespace zero::undo
