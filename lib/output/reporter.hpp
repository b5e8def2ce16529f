#pragma once

#include "config/settings.hpp"
#include "output/broadcast.hpp"
#include "output/console.hpp"
#include "output/json_output.hpp"

namespace zero::output {

/// Where a run's events go, from before it is set up until it has ended: through the masker, to the console
/// and to the JSON stream.
class Reporter {
 public:
  Reporter(const setup::Options& options, const os::Environment& environment);

  /// Answers --list-tools, and ends the stream.
  Exit list_tools(const std::vector<ToolSpec>& tools);
  /// Whether a run that ends so reports the files that it changed.
  bool wants_files(Exit exit) const { return json || console_.lists_files(exit); }
  /// Emits the last event, and returns its status.
  Exit end(const event::RunEnded& end);
  bool has_ended() const { return has_ended_; }

  mask::Masker masker;
  Broadcast events{masker.as_known()};
  std::optional<JsonOutput> json;  ///< absent in text format
  const config::Warn warn;

 private:
  Console console_;
  bool has_ended_ = false;
};

}  // namespace zero::output
