#include "base/line_diff.hpp"

#include <algorithm>
#include <span>
#include "base/text.hpp"

namespace zero {
namespace {

using Lines = std::span<const std::string_view>;

constexpr int most_edits_searched = 2000;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

/// Myers's greedy search. rounds[d][i] is how far into `a` one gets with d edits, i of them insertions.
class EditSearch {
 public:
  EditSearch(Lines a, Lines b) : a_(a), b_(b) {}

  /// Adds the lines of the best path found, and leaves in `a` and `b` what it didn't reach.
  void advance(Lines& a, Lines& b, std::vector<DiffLine>& diff) {
    int best = 0;
    for (int edits = 0; edits <= most_edits_searched; ++edits) {
      best = extend(edits);
      if (progress(edits, best) == std::ssize(a_) + std::ssize(b_)) break;
    }
    const int edits = static_cast<int>(rounds_.size()) - 1;
    trace_back(edits, best, diff);
    a = a.subspan(rounds_[edits][best]);
    b = b.subspan(place_in_b(edits, best, rounds_[edits][best]));
  }

 private:
  static constexpr int unreachable = -1;

  static int place_in_b(int edits, int inserted, int x) { return x - (edits - inserted) + inserted; }

  int progress(int edits, int inserted) const {
    const int x = rounds_[edits][inserted];
    return x == unreachable ? unreachable : x + place_in_b(edits, inserted, x);
  }

  /// Where in `a` the last edit leaves off, by a deletion and by an insertion.
  std::pair<int, int> starts(int edits, int inserted) const {
    if (edits == 0) return {0, unreachable};
    const std::vector<int>& last = rounds_[edits - 1];
    const int deleting = inserted < edits ? last[inserted] : unreachable;
    const int inserting = inserted > 0 ? last[inserted - 1] : unreachable;
    return {deleting != unreachable && deleting < std::ssize(a_) ? deleting + 1 : unreachable,
            inserting != unreachable && place_in_b(edits, inserted, inserting) <= std::ssize(b_)
                ? inserting
                : unreachable};
  }

  /// Gives the path that has come furthest.
  int extend(int edits) {
    rounds_.emplace_back(edits + 1, unreachable);
    int best = 0;
    for (int inserted = 0; inserted <= edits; ++inserted) {
      const auto [deleting, inserting] = starts(edits, inserted);
      int x = std::max(deleting, inserting);
      if (x == unreachable) continue;
      for (int y = place_in_b(edits, inserted, x); x < std::ssize(a_) && y < std::ssize(b_) && a_[x] == b_[y];
           ++y)
        ++x;
      rounds_[edits][inserted] = x;
      if (progress(edits, inserted) > progress(edits, best)) best = inserted;
    }
    return best;
  }

  void trace_back(int edits, int inserted, std::vector<DiffLine>& diff) const {
    const auto first = std::ssize(diff);
    for (; edits >= 0; --edits) {
      const auto [deleting, inserting] = starts(edits, inserted);
      const int start = std::max(deleting, inserting);
      for (int x = rounds_[edits][inserted]; x > start; --x) diff.push_back({' ', a_[x - 1]});
      if (edits == 0) break;
      diff.push_back(inserting >= deleting ? DiffLine{'+', b_[place_in_b(edits, inserted--, start) - 1]}
                                           : DiffLine{'-', a_[start - 1]});
    }
    std::reverse(diff.begin() + first, diff.end());
  }

  Lines a_;
  Lines b_;
  std::vector<std::vector<int>> rounds_;
};

}  // namespace

std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = lines_of(before);
  const std::vector<std::string_view> new_lines = lines_of(after);
  Lines a = old_lines;
  Lines b = new_lines;
  std::vector<DiffLine> diff;
  while (!a.empty() && !b.empty()) EditSearch(a, b).advance(a, b, diff);
  for (const std::string_view line : a) diff.push_back({'-', line});
  for (const std::string_view line : b) diff.push_back({'+', line});
  return diff;
}

}  // namespace zero
