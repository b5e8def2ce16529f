#pragma once

#include <memory>

#include "base/error.hpp"
#include "protocol/tokens.hpp"
#include "session/records.hpp"

namespace zero::session {

/// How far a task has come, as its session's log tells. Whoever may have been killed while it ran an agent
/// asks this before it starts one, so that the task is resumed and never repeated.
struct Progress {
  /// An agent does nothing before its task is in the log. Without it, to resume would answer the previous
  /// one.
  bool has_task = false;
  bool has_acted = false;  ///< the model has had a turn
  int64_t runs = 0;
  Tokens tokens;  ///< with those of the specialists of each run that has ended
  std::optional<Money> cost;

  // Of the latest run, if that has ended.
  std::shared_ptr<const Json> end;  ///< the fields of its run_end event
  std::optional<Exit> exit;
  std::optional<std::string> answer;

  /// Reads the log of the session in `directory` between two offsets.
  static Progress of(const Path& directory, size_t from, size_t to = SIZE_MAX);
};

/// Where the next record of that log will start.
size_t end_of_log(const Path& directory);

}  // namespace zero::session
