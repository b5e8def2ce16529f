#pragma once

#include "daemon/queue.hpp"
#include "output/json_output.hpp"

namespace zero::daemon {

/// Tells a run from its session's log, as the lines of `zero exec -o stream-json`. It keeps nothing of the
/// log between calls, so a client that lags costs no memory and misses nothing.
class Replay {
 public:
  /// Gets the lines of one record. `cursor` is where a new Replay would go on after them.
  using LineHandler = std::function<void(const Strings& lines, size_t cursor)>;

  /// A `cursor` of 0 is the start.
  Replay(const Run& run, Path session_directory, size_t cursor);

  /// Hands on what is new. Returns whether that included the end.
  bool advance(const LineHandler& take);

 private:
  void tell(const Json& record);
  void tell_end();

  const Run& run_;
  Path directory_;
  size_t cursor_;
  bool has_told_start_;
  Strings lines_;
  output::JsonOutput output_;
};

}  // namespace zero::daemon
