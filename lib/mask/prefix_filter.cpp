#include "mask/prefix_filter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "mask/escapes.hpp"

namespace zero::mask {
namespace {

constexpr bool little_endian = std::endian::native == std::endian::little;
constexpr uint64_t case_bits = 0x2020202020202020;

uint64_t head_of(const char* bytes, size_t size) {
  uint64_t head = 0;
  std::memcpy(&head, bytes, size);
  return head | case_bits;
}

/// The bits of a head that hold its first `size` bytes.
uint64_t first_bytes(size_t size) {
  if (size == 0) return 0;
  const size_t unused = 64 - 8 * size;
  return little_endian ? ~uint64_t{0} >> unused : ~uint64_t{0} << unused;
}

/// Looking these up is faster than shifting twice.
constexpr auto pairs_of_bits = [] {
  std::array<uint64_t, 256> pairs{};
  for (size_t i = 0; i < pairs.size(); ++i)
    pairs[i] = std::rotl(uint64_t{1} | uint64_t{2} << (i / 64 * 7), static_cast<int>(i % 64));
  return pairs;
}();

/// Two bits in one word of the table, so that a look-up reads one word.
struct Slot {
  Slot(uint64_t prefix, size_t table_size) {
    const uint64_t hash = prefix * 0x9E3779B97F4A7C15;
    word = (hash >> 38) & (table_size - 1);
    bits = pairs_of_bits[hash >> 56];
  }
  size_t word;
  uint64_t bits;
};

/// The first escape or line break in `range`, or its end.
size_t next_special(std::string_view text, Span range) {
  using Bytes = char __attribute__((vector_size(16)));
  size_t at = range.begin;
  for (Bytes bytes{}; at + sizeof bytes <= range.end; at += sizeof bytes) {
    std::memcpy(&bytes, &text[at], sizeof bytes);
    const auto [front, back] = std::bit_cast<std::array<uint64_t, 2>>(
        (bytes == '%') | (bytes == '\\') | (bytes == '+') | (bytes == '\n') | (bytes == '\r'));
    if ((front | back) == 0) continue;
    const auto first_in = [](uint64_t hits) {
      return (little_endian ? std::countr_zero(hits) : std::countl_zero(hits)) / 8;
    };
    return at + (front != 0 ? first_in(front) : 8 + first_in(back));
  }
  while (at < range.end && !starts_escape(text[at]) && !is_line_break(text[at])) ++at;
  return at;
}

}  // namespace

void PrefixFilter::add(std::string_view needle) {
  constexpr size_t smallest_table = 256;
  constexpr size_t words_per_needle = 4;
  width_ = std::min(width_, needle.size());
  for (const unsigned char c : needle.substr(0, max_width)) in_some_head_[ascii::to_lower(c)] = true;
  heads_.push_back(head_of(needle.data(), std::min(needle.size(), max_width)));
  if (heads_.size() * words_per_needle <= table_.size()) return mark_prefixes_of(heads_.back());
  table_.assign(std::max(smallest_table, table_.size() * 2), 0);
  for (const uint64_t head : heads_) mark_prefixes_of(head);
}

/// Short prefixes are marked too, since an escape may come after any byte.
void PrefixFilter::mark_prefixes_of(uint64_t head) {
  for (size_t size = 0; size <= width_; ++size) {
    const Slot slot(head & first_bytes(size), table_.size());
    table_[slot.word] |= slot.bits;
  }
}

/// Logs are full of escapes such as `\"` and `%20`, whose meaning few needles have near their start.
bool PrefixFilter::may_disguise_head(const Input& shared, size_t position) const {
  Input input = shared;  // starving here must not void what is settled
  int meaning = input.at(position);
  if (starts_escape(meaning)) {
    const std::optional<Reading> escape = read_escape(input, position);
    if (!escape || input.starved()) return true;
    meaning = static_cast<unsigned char>(escape->bytes[0]);
    if (starts_escape(meaning) || in_some_head_[ascii::to_lower(meaning)]) return true;
  }
  return is_line_break(meaning) && ends_encoded_line(input, position);
}

/// How far the bytes can be compared as they stand.
size_t PrefixFilter::end_of_literal(const Input& input, Span range) const {
  size_t at = next_special(input.text(), range);
  while (at < range.end && !may_disguise_head(input, at))
    at = next_special(input.text(), {at + 1, range.end});
  return at;
}

std::vector<size_t> PrefixFilter::candidates(const Input& input, Span range) const {
  std::vector<size_t> found;
  if (table_.empty()) return found;
  const std::string_view text = input.text();
  const auto is_marked = [table = table_.data(), size = table_.size()](uint64_t prefix) {
    const Slot slot(prefix, size);
    return (table[slot.word] & slot.bits) == slot.bits;
  };
  const uint64_t compared = first_bytes(width_);
  for (size_t at = range.begin; at < range.end;) {
    const size_t literal_end = end_of_literal(input, {at, std::min(text.size(), range.end + max_width)});
    const size_t whole_heads_end = std::min(range.end, literal_end - std::min(literal_end, max_width));
    for (; at < whole_heads_end; ++at) {
      if (is_marked(head_of(&text[at], max_width) & compared)) found.push_back(size_t{at});
    }
    for (; at <= literal_end && at < range.end; ++at) {
      const uint64_t head = at + max_width <= text.size() ? head_of(&text[at], max_width)
                                                          : head_of(&text[at], text.size() - at);
      if (is_marked(head & first_bytes(std::min(width_, literal_end - at)))) found.push_back(size_t{at});
    }
  }
  return found;
}

}  // namespace zero::mask
