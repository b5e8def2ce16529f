#include "base/line_merge.hpp"

#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

TEST_CASE("changes merge unless they overlap", "[base]") {
  struct Row {
    std::string base, ours, theirs, both_edits, revert;
  };
  const Row row = GENERATE(values<Row>({
      {"a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n", "A\nb\nC\n"},
      {"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n", "A\nB\n"},
      {"a\r\nb\r\nc", "b\r\nc", "a\r\nb\r\nC", "b\r\nC", "b\r\nC"},
      {"a\n", "a\nours\n", "a\ntheirs\n", "a\ntheirs\nours\n", "conflict"},
      {"a\n", "A\n", "a\ntheirs\n", "A\ntheirs\n", "conflict"},
      {"0\n", "1\n", "1\n", "conflict", "1\n"},
      {"a\n", "ours\n", "theirs\n", "conflict", "conflict"},
      {"a\nb\nc\n", "c\n", "a\ntheirs\nb\nc\n", "conflict", "conflict"},
      {"a\n", "A", "a\ntheirs\n", "conflict", "conflict"},
      {std::string("a\n\0\nc\n", 6), std::string("A\n\0\nc\n", 6), std::string("a\n\0\nC\n", 6), "conflict",
       "conflict"},
  }));
  INFO(row.ours << " and " << row.theirs);
  CHECK(merge_lines(row.base, row.ours, row.theirs, MergeRules::both_edits).value_or("conflict") ==
        row.both_edits);
  CHECK(merge_lines(row.base, row.ours, row.theirs, MergeRules::revert).value_or("conflict") == row.revert);
}

TEST_CASE("a merge keeps each line that a side added, and none that a side removed", "[base]") {
  Dice dice(14);
  int merges = 0;
  for (int round = 0; round < 500; ++round) {
    std::string base;
    std::array<std::string, 2> sides;
    std::map<std::string, bool> expected;
    for (int i = 0; i < 8; ++i) {
      const std::string line = concat("<", i, ">\n");
      base += line;
      expected[line] = true;
      for (std::string& side : sides) {
        if (dice.one_in(6))
          side += expected.emplace(concat("<new ", expected.size(), ">\n"), true).first->first;
        dice.one_in(6) ? void(expected[line] = false) : void(side += line);
      }
    }
    const std::optional<std::string> merged = merge_lines(base, sides[0], sides[1], MergeRules::both_edits);
    if (!merged) continue;
    ++merges;
    for (const auto& [line, is_kept] : expected) REQUIRE(contains(*merged, line) == is_kept);
  }
  CHECK(merges > 250);
}

}  // namespace
}  // namespace zero::test
