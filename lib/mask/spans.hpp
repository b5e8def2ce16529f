#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

namespace zero::mask {

/// What stands in a secret's place.
constexpr std::string_view placeholder = "[REDACTED]";

struct Span {
  size_t begin;
  size_t end;
};

/// The parts of a text that are to be hidden. Parts that overlap become one.
class Spans {
 public:
  void add(Span span);
  bool covers(size_t position) const;
  bool overlaps(Span span) const;
  std::vector<Span> in_order() const;
  /// Follows the text when its first `size` bytes are dropped.
  void drop_front(size_t size);

 private:
  std::map<size_t, size_t> end_by_begin_;
};

}  // namespace zero::mask
