#include "base/line_diff.hpp"
#include <algorithm>
#include <catch2/catch.hpp>
#include "base/text.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

std::string side_of(const std::vector<DiffLine>& diff, char left_out) {
  std::string text;
  for (const DiffLine& line : diff) text += line.sign == left_out ? "" : line.text;
  return text;
}

size_t longest_common_lines(const Strings& a, const Strings& b) {
  std::vector<std::vector<size_t>> common(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j)
      common[i + 1][j + 1] = a[i] == b[j] ? common[i][j] + 1 : std::max(common[i][j + 1], common[i + 1][j]);
  }
  return common[a.size()][b.size()];
}

TEST_CASE("a diff holds both texts, and keeps as many lines as can be kept", "[base]") {
  Dice dice(7);
  for (int round = 0; round < 2000; ++round) {
    const std::string before = dice.text({"a\n", "b\n", "c\n"}, 0, 12);
    const std::string after = dice.text({"a\n", "b\n", "d\n"}, 0, 12);
    const std::vector<DiffLine> diff = diff_lines(before, after);
    REQUIRE(side_of(diff, '+') == before);
    REQUIRE(side_of(diff, '-') == after);
    REQUIRE(static_cast<size_t>(std::ranges::count(diff, ' ', &DiffLine::sign)) ==
            longest_common_lines(split(before, "\n"), split(after, "\n")));
  }
}

TEST_CASE("a diff of texts that differ in thousands of lines is still right", "[base]") {
  std::string before;
  std::string after;
  for (int i = 0; i < 3000; ++i) {
    before += concat("old ", i, "\nsame ", i, "\n");
    after += concat("new ", i, "\nsame ", i, "\n");
  }
  const std::vector<DiffLine> diff = diff_lines(before, after);
  CHECK((side_of(diff, '+') == before && side_of(diff, '-') == after));
  CHECK(std::ranges::count(diff, ' ', &DiffLine::sign) > 2900);
}

}  // namespace
}  // namespace zero::test
