#include "model/think_tags.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"

namespace zero::model {
namespace {

constexpr std::string_view opening_tag = "<think>";
constexpr std::string_view closing_tag = "</think>";
constexpr size_t max_leading_blanks = 64;

}  // namespace

void ThinkTags::feed(std::string_view delta) {
  if (state_ == State::text) return emitter_.say(delta);
  held_ += delta;
  while (step()) continue;
}

void ThinkTags::finish() {
  const std::string rest = std::exchange(held_, {});
  state_ == State::thinking ? emitter_.think(rest) : emitter_.say(rest);
}

bool ThinkTags::step() {
  const size_t start = std::min(held_.find_first_not_of(" \r\n\t"), held_.size());
  const std::string_view unpadded = std::string_view(held_).substr(start);
  switch (state_) {
    case State::opening:
      if (unpadded.starts_with(opening_tag)) {
        held_.erase(0, start + opening_tag.size());
        state_ = State::thinking;
      } else if (!opening_tag.starts_with(unpadded) || start > max_leading_blanks) {
        state_ = State::text;
      }
      return state_ != State::opening;
    case State::thinking: {
      const size_t end = held_.find(closing_tag);
      const size_t cannot_be_tag = held_.size() - std::min(held_.size(), closing_tag.size());
      const std::string_view thought = utf8::head(held_, end == std::string::npos ? cannot_be_tag : end);
      emitter_.think(thought);
      held_.erase(0, thought.size() + (end == std::string::npos ? 0 : closing_tag.size()));
      if (end != std::string::npos) state_ = State::closed;
      return state_ == State::closed;
    }
    case State::closed:
      held_.erase(0, start);
      if (!held_.empty()) state_ = State::text;
      return state_ == State::text;
    case State::text: finish();
  }
  return false;
}

}  // namespace zero::model
