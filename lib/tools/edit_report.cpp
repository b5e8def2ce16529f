#include "tools/edit_report.hpp"

#include <algorithm>
#include <bitset>
#include <set>
#include <utility>

#include "base/line_diff.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "tools/masked_text.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {
namespace {

constexpr size_t most_changed_lines_shown = 12;
constexpr size_t most_nearest_lines_shown = 30;
constexpr size_t longest_compared_text = 256 * KiB;
constexpr size_t longest_reported_line = 300;
constexpr double least_similarity = 0.4;

/// `indices` count from 0, and those past the end are passed over.
std::string numbered(std::string_view content, const std::set<size_t>& indices, size_t most,
                     const mask::Masker& masker) {
  const std::vector<Line> lines = lines_of(content);
  MaskedText masked(content, masker);
  std::string out;
  size_t shown = 0;
  for (const size_t index : indices) {
    if (index >= lines.size()) break;
    if (shown++ == most) return out + "[and more]\n";
    const std::string_view text = utf8::without_bom(lines[index].text);
    const std::string_view start = utf8::head(text, longest_reported_line);
    out +=
        concat(index + 1, "\t", utf8::escaped(masked.show(start)), start.size() < text.size() ? "…\n" : "\n");
  }
  return out;
}

/// Which pairs of neighbouring bytes a line has, hashed. Similar lines share most of them.
using Bigrams = std::bitset<512>;

Bigrams bigrams_of(const Line& line) {
  Bigrams pairs;
  size_t previous = 0;
  for (const char byte : trim(line.text)) {
    const size_t current = static_cast<unsigned char>(byte);
    pairs.set((std::exchange(previous, current) * 37 + current) % pairs.size());
  }
  return pairs;
}

/// The index of the line at which `sought` fits best.
std::optional<size_t> most_similar_start(const std::vector<Line>& lines, const std::vector<Line>& sought) {
  std::vector<size_t> shared(lines.size());
  std::vector<size_t> total(lines.size());
  std::vector<Bigrams> wanted;
  for (size_t i = 0; i < std::min(sought.size(), most_nearest_lines_shown); ++i)
    wanted.push_back(bigrams_of(sought[i]));
  for (size_t index = 0; index < lines.size(); ++index) {
    const Bigrams pairs = bigrams_of(lines[index]);
    for (size_t i = 0; i < wanted.size() && i <= index; ++i) {
      shared[index - i] += 2 * (pairs & wanted[i]).count();
      total[index - i] += pairs.count() + wanted[i].count();
    }
  }
  std::optional<size_t> best;
  double highest = least_similarity;
  for (size_t start = 0; start < lines.size() && (start == 0 || start + wanted.size() <= lines.size());
       ++start) {
    const double similarity = static_cast<double>(shared[start]) / static_cast<double>(total[start] + 1);
    if (similarity <= highest) continue;
    highest = similarity;
    best = start;
  }
  return best;
}

}  // namespace

std::string changed_lines(std::string_view before, std::string_view after, const mask::Masker& masker) {
  // Only the first changes are shown, so a large file is compared only for a stretch after they start.
  const size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t start = before.substr(0, same).rfind('\n') + 1;
  const size_t shared_end = std::min<size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin(),
      std::min(before.size(), after.size()) - same);
  const auto changed_part = [&](std::string_view text) {
    const size_t end = std::min(text.size() - shared_end, start + longest_compared_text);
    return text.substr(start, std::min(text.find('\n', end), text.size() - 1) + 1 - start);
  };
  std::set<size_t> indices;
  size_t index = std::ranges::count(before.substr(0, start), '\n');
  for (const DiffLine& line : diff_lines(changed_part(before), changed_part(after))) {
    if (line.sign != ' ' && indices.size() <= most_changed_lines_shown)
      indices.insert({index - std::min<size_t>(index, 1), index, index + (line.sign == '+' ? 1 : 0)});
    if (line.sign != '-') ++index;
  }
  return numbered(after, indices, most_changed_lines_shown, masker);
}

std::string nearest_lines(std::string_view content, std::string_view sought, const mask::Masker& masker) {
  if (trim(sought).empty()) return "";
  std::set<size_t> indices;
  size_t places = 0;
  size_t line = 0;
  for (size_t counted = 0, at = 0;
       places <= most_nearest_lines_shown && (at = content.find(sought, at)) != npos; ++at, ++places) {
    line += std::ranges::count(content.substr(counted, at - counted), '\n');
    counted = at;
    indices.insert({line - std::min<size_t>(line, 1), line});
  }
  if (places > 1)
    return "\nIt starts in these lines, each after the one before it:\n" +
           numbered(content, indices, most_nearest_lines_shown, masker);
  const std::vector<Line> wanted = lines_of(sought);
  const std::optional<size_t> start = most_similar_start(lines_of(content), wanted);
  if (!start) return "";
  for (size_t index = *start - std::min<size_t>(*start, 1); index <= *start + wanted.size() + 1; ++index)
    indices.insert(index);
  return "\nThe nearest text is:\n" + numbered(content, indices, most_nearest_lines_shown, masker);
}

}  // namespace zero::tools
