#pragma once

#include "undo/activity.hpp"
#include "undo/state.hpp"

namespace zero::undo {

/// The time from a snapshot to its comparison.
struct CommandWindow {
  os::Time from;
  os::Time until;
  bool is_end_known = true;  ///< if not, `until` is a killed run's last sign of life
  /// Whether someone else is known to have made a change. It may be unset.
  std::function<bool(const Change&)> was_written_outside;
};

/// Tells who made each change in a window. The kernel doesn't say, so this weighs what the run's own commands
/// could have written, and when, against what other runs could. Its specialists count as the run itself.
class Attribution {
 public:
  /// Make it after the changes were observed, since it reads what has been announced so far.
  Attribution(const Path& session_directory, const CommandWindow& window);

  /// Returns nothing if timing is the only evidence: one of this run's commands may write anywhere, and no
  /// other run's could.
  std::optional<Author> author_of(const Change& change) const;
  /// Whether the run has started a program that may write anywhere, as git does.
  bool ran_unknown_program() const;

 private:
  bool builds_on_anothers_edit(const Activity& own, const Change& change) const;

  std::string session_;
  CommandWindow window_;
  std::vector<Activity> own_;
  std::vector<Activity> others_;
};

}  // namespace zero::undo
