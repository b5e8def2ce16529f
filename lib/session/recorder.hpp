#pragma once

#include "protocol/event.hpp"
#include "session/log.hpp"

namespace zero::session {

/// Writes a run's events to its log. A record is on disk before its effect starts or its success is reported,
/// so this sink must come before those that print. If it can't write, it throws, and the run stops.
class Recorder : public EventSink {
 public:
  explicit Recorder(Log& log) : log_(log) {}
  void emit(const Event& event) override;

 private:
  Log& log_;
  bool broken_ = false;
};

}  // namespace zero::session
