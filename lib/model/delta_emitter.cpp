#include "model/delta_emitter.hpp"

namespace zero::model {

void DeltaEmitter::start_attempt() {
  said_ = 0;
  thoughts_are_repeats_ = has_thought_;
}

void DeltaEmitter::say(std::string_view delta) {
  const std::string_view ahead = std::string_view(shown_).substr(said_, delta.size());
  if (delta.starts_with(ahead)) {
    said_ += ahead.size();
    delta.remove_prefix(ahead.size());
  } else {
    start_over();
  }
  if (delta.empty()) return;
  shown_ += delta;
  said_ = shown_.size();
  events_.emit(event::Text{delta});
}

void DeltaEmitter::think(std::string_view delta) {
  if (delta.empty() || thoughts_are_repeats_) return;
  has_thought_ = true;
  events_.emit(event::Reasoning{delta});
}

std::string DeltaEmitter::finish() {
  if (said_ < shown_.size()) start_over();
  events_.emit(event::TurnEnded{});
  return std::move(shown_);
}

void DeltaEmitter::start_over() {
  shown_.resize(said_);
  events_.emit(event::TextDiscarded{});
  if (!shown_.empty()) events_.emit(event::Text{shown_});
}

}  // namespace zero::model
