#include "base/line_merge.hpp"

#include <algorithm>
#include "base/line_diff.hpp"
#include "base/text.hpp"

namespace zero {
namespace {

/// `text` takes the place of the bytes of the base from `begin` to `end`.
struct Replacement {
  size_t begin;
  size_t end;
  std::string text;

  bool is_insertion() const { return begin == end; }
};

void add_replacements(std::string_view base, std::string_view changed, std::vector<Replacement>& all) {
  size_t offset = 0;
  bool in_replacement = false;
  for (const auto& [sign, text] : diff_lines(base, changed)) {
    if (sign != ' ' && !in_replacement) all.push_back({offset, offset, ""});
    in_replacement = sign != ' ';
    if (sign != '+') offset += text.size();
    if (sign == '-') all.back().end = offset;
    if (sign == '+') all.back().text += text;
  }
}

}  // namespace

std::optional<std::string> merge_lines(std::string_view base, std::string_view ours, std::string_view theirs,
                                       MergeRules rules) {
  for (const std::string_view text : {base, ours, theirs}) {
    if (text.find('\0') != npos) return std::nullopt;
  }
  std::vector<Replacement> all;
  add_replacements(base, theirs, all);
  add_replacements(base, ours, all);
  std::ranges::stable_sort(all, {}, [](const Replacement& one) { return std::pair(one.begin, one.end); });

  std::string merged;
  // A last line that has no ending must not run into what the other side put after it.
  const auto append = [&](std::string_view lines) {
    const bool joins_lines = !lines.empty() && !merged.empty() && !merged.ends_with('\n');
    merged += lines;
    return !joins_lines;
  };
  const Replacement* last = nullptr;
  for (const Replacement& next : all) {
    if (last && next.begin == last->begin && next.end == last->end && next.text == last->text) {
      if (rules == MergeRules::revert) continue;
      return std::nullopt;
    }
    const size_t copied = last ? last->end : 0;
    const bool inserts_beside = last && next.begin == copied && (last->is_insertion() || next.is_insertion());
    if (next.begin < copied || (inserts_beside && rules == MergeRules::revert)) return std::nullopt;
    if (!append(base.substr(copied, next.begin - copied)) || !append(next.text)) return std::nullopt;
    last = &next;
  }
  return append(base.substr(last ? last->end : 0)) ? std::optional(std::move(merged)) : std::nullopt;
}

}  // namespace zero
