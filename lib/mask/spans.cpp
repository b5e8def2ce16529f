#include "mask/spans.hpp"

#include <algorithm>

namespace zero::mask {

void Spans::add(Span span) {
  auto next = end_by_begin_.upper_bound(span.begin);
  if (next != end_by_begin_.begin() && std::prev(next)->second > span.begin) --next;
  for (; next != end_by_begin_.end() && next->first < span.end; next = end_by_begin_.erase(next)) {
    span = {std::min(span.begin, next->first), std::max(span.end, next->second)};
  }
  end_by_begin_.emplace_hint(next, span.begin, span.end);
}

bool Spans::covers(size_t position) const {
  const auto next = end_by_begin_.upper_bound(position);
  return next != end_by_begin_.begin() && std::prev(next)->second > position;
}

bool Spans::overlaps(Span span) const {
  const auto next = end_by_begin_.lower_bound(span.end);
  return next != end_by_begin_.begin() && std::prev(next)->second > span.begin;
}

std::vector<Span> Spans::in_order() const {
  std::vector<Span> spans;
  spans.reserve(end_by_begin_.size());
  for (const auto& [begin, end] : end_by_begin_) spans.push_back({begin, end});
  return spans;
}

void Spans::drop_front(size_t size) {
  std::map<size_t, size_t> kept;
  for (const auto& [begin, end] : end_by_begin_) {
    if (end > size) kept.emplace(std::max(begin, size) - size, end - size);
  }
  end_by_begin_ = std::move(kept);
}

}  // namespace zero::mask
