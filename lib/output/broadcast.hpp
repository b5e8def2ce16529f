#pragma once

#include <functional>
#include <vector>

#include "mask/masker.hpp"
#include "protocol/event.hpp"

namespace zero::output {

/// Masks each event and hands it to every sink, so that no sink ever holds a secret.
class Broadcast : public EventSink {
 public:
  explicit Broadcast(const mask::Masker& masker) : masker_(masker), text_(masker), reasoning_(masker) {}

  /// A sink that is added later hears each event sooner: the log must have it before it is printed.
  void add(EventSink& sink) { sinks_.insert(sinks_.begin(), &sink); }
  /// For a run that shows no text as it streams, and so need not mask it piece by piece.
  void drop_deltas() { drops_deltas_ = true; }
  void emit(const Event& event) override;

  /// Gets the size of each delta, also of one that is dropped.
  std::function<void(size_t bytes)> on_delta;

 private:
  void send(const Event& event);
  void send_deltas(const std::string& reasoning, const std::string& text);
  void end_run(event::RunEnded end);
  event::ToolRefused masked(event::ToolRefused refusal) const;

  const mask::Masker& masker_;
  mask::MaskingStream text_;
  mask::MaskingStream reasoning_;
  std::vector<EventSink*> sinks_;
  bool drops_deltas_ = false;
};

}  // namespace zero::output
