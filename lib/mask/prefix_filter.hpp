#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "mask/input.hpp"

namespace zero::mask {

/// Rules out nearly every position of a text as the start of a needle, at a cost that doesn't depend on how
/// many needles there are. It is a Bloom filter of their first few bytes.
class PrefixFilter {
 public:
  /// Only this much of a needle matters.
  static constexpr size_t max_width = sizeof(uint64_t);

  void add(std::string_view needle);
  /// The positions in `range` where a needle may start, in any case, escaped or wrapped.
  std::vector<size_t> candidates(const Input& input, Span range) const;

 private:
  void mark_prefixes_of(uint64_t head);
  bool may_disguise_head(const Input& shared, size_t position) const;
  size_t end_of_literal(const Input& input, Span range) const;

  std::vector<uint64_t> heads_;  ///< kept to fill a larger table
  std::vector<uint64_t> table_;
  std::array<bool, 256> in_some_head_{};
  size_t width_ = max_width;  ///< how many bytes are compared: no more than the shortest needle has
};

}  // namespace zero::mask
