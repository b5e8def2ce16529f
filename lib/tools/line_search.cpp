#include "tools/line_search.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/utf8.hpp"

namespace zero::tools {
namespace {

constexpr size_t max_required_strings = 8;
/// Setting this bit lowers a letter's case. It also confuses some other characters, which RE2 then sorts out.
constexpr char case_bit = 0x20;

using Bytes = char __attribute__((vector_size(16)));

Bytes folded_at(const char* text) {
  Bytes bytes;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes | case_bit;
}

bool is_at(std::string_view text, size_t at, std::string_view wanted) {
  const std::string_view there = text.substr(at, wanted.size());
  return std::ranges::equal(there, wanted, [](char a, char b) { return (a | case_bit) == (b | case_bit); });
}

/// Whether any of 16 positions has the first, middle and last byte of `wanted`.
bool may_start_in_stride(const char* text, std::string_view wanted) {
  const auto has_byte = [&](size_t i) {
    return folded_at(text + i) == static_cast<char>(wanted[i] | case_bit);
  };
  const auto hits = has_byte(0) & has_byte(wanted.size() / 2) & has_byte(wanted.size() - 1);
  std::array<uint64_t, 2> halves{};
  std::memcpy(halves.data(), &hits, sizeof hits);
  return (halves[0] | halves[1]) != 0;
}

/// The first position from `from` up to `end` where `wanted` starts, in any case; else `end`.
size_t find_folded(std::string_view text, size_t from, size_t end, std::string_view wanted) {
  for (size_t stride = from; stride < end; stride += sizeof(Bytes)) {
    if (stride + wanted.size() + sizeof(Bytes) <= text.size() && !may_start_in_stride(&text[stride], wanted))
      continue;
    for (size_t at = stride; at < std::min(end, stride + sizeof(Bytes)); ++at) {
      if (is_at(text, at, wanted)) return at;
    }
  }
  return end;
}

size_t find_any_folded(std::string_view text, size_t from, const Strings& strings) {
  // In short stretches, so that a rare string isn't sought to the end for each hit of a common one.
  constexpr size_t stretch = 1024;
  for (; from < text.size(); from += stretch) {
    const size_t end = std::min(text.size(), from + stretch);
    size_t first = end;
    for (const std::string& wanted : strings) first = find_folded(text, from, first, wanted);
    if (first < end) return first;
  }
  return npos;
}

/// `line` with the character U+00NN for each stray byte NN, since RE2 matches nothing to a stray byte.
/// `added` gets the positions of the bytes that this adds.
std::string widened(std::string_view line, std::vector<size_t>& added) {
  std::string out;
  for (size_t stray = 0; (stray = utf8::find_stray(line)) != npos; line.remove_prefix(stray + 1)) {
    const auto byte = static_cast<unsigned char>(line[stray]);
    out += line.substr(0, stray);
    if (byte != 0) {
      added.push_back(out.size());
      out += static_cast<char>(0xC0 | byte >> 6);
    }
    out += static_cast<char>(byte & 0xBF);
  }
  return out.append(line);
}

}  // namespace

LineSearch::LineSearch(const std::string& pattern, bool ignore_case)
    : regex_(concat(ignore_case ? "(?im)" : "(?m)", pattern)),
      required_(regex_.required_strings()),
      seeks_backslash_(contains(pattern, R"(\\)")),
      anchors_line_end_(contains(pattern, "$")),
      anchors_text_(Regex(R"(\\[Az]|\(\?\w*-\w*m)").found_in(pattern)) {
  if (required_.size() > max_required_strings) required_.clear();
}

/// A position in the next line that may match.
size_t LineSearch::next_candidate(std::string_view text, size_t from, bool by_line) const {
  if (!required_.empty()) return find_any_folded(text, from, required_);
  if (by_line) return from;
  const std::optional<std::string_view> match = regex_.find(text, from);
  return match ? match->data() - text.data() : npos;
}

std::optional<std::string_view> LineSearch::match_among_strays(std::string_view line) const {
  std::vector<size_t> added;
  const std::string wide = widened(line, added);
  if (const std::optional<std::string_view> match = regex_.find(wide)) {
    const size_t at = match->data() - wide.data();
    return line.substr(at - (std::ranges::lower_bound(added, at) - added.begin()), match->size());
  }
  if (!seeks_backslash_ || !regex_.found_in(utf8::escaped(line))) return std::nullopt;
  return line.substr(utf8::find_stray(line), 1);
}

bool LineSearch::each_match(std::string_view text, const Visit& visit) const {
  for (size_t stray = 0; (stray = utf8::find_stray(text)) != npos;) {
    const size_t start = text.rfind('\n', stray) + 1;
    if (!each_clean_match(text.substr(0, start), visit)) return false;
    text.remove_prefix(start);
    const std::string_view line = chomp(take_line(text));
    const std::optional<std::string_view> match = match_among_strays(line);
    if (match && !visit(line, *match)) return false;
  }
  return each_clean_match(text, visit);
}

bool LineSearch::each_clean_match(std::string_view text, const Visit& visit) const {
  // RE2's $ doesn't match before a CR, so such a text is tried line by line.
  const bool by_line = anchors_text_ || (anchors_line_end_ && required_.empty() && contains(text, "\r"));
  for (size_t from = 0, at = 0;
       from < text.size() && (at = next_candidate(text, from, by_line)) <= text.size();) {
    const size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    if (start == text.size()) break;
    std::string_view rest = text.substr(start);
    const std::string_view line = chomp(take_line(rest));
    from = text.size() - rest.size();
    const std::optional<std::string_view> match = regex_.find(line);
    if (match && !visit(line, *match)) return false;
  }
  return true;
}

}  // namespace zero::tools
