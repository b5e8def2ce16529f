#pragma once

#include <map>
#include "protocol/event.hpp"
#include "session/log.hpp"

namespace zero::session {

/// What a run_start record holds besides its event, by field name. Empty values are left out.
using Labels = std::map<std::string, std::string>;

/// Writes a run's events to its log. A record is on disk before its effect starts or its success is reported,
/// so this sink must come before those that print. If it can't write, it throws, and the run stops.
class Recorder : public EventSink {
 public:
  Recorder(Log& log, Labels labels, int64_t depth) : log_(log), labels_(std::move(labels)), depth_(depth) {}

  void emit(const Event& event) override;

 private:
  void record_start(const event::RunStarted& start);
  void record_answer(std::string_view answer);
  void record_end(const event::RunEnded& end);

  Log& log_;
  Labels labels_;
  int64_t depth_;
  std::optional<size_t> hash_of_last_said_;
  std::optional<std::string> answer_;
  bool broken_ = false;
  bool in_run_ = false;  ///< false between the turns of an interactive run, each of which has had its end
};

/// Runs `write`, and turns its Error into the Stop of a run that can't be recorded.
void record_or_stop(const std::function<void()>& write);

}  // namespace zero::session
