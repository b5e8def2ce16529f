#include "base/regex.hpp"

#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

TEST_CASE("an expression finds and captures", "[regex]") {
  const Regex number(R"(#(\d+))");
  CHECK(number.found_in("\xFF #1"));
  CHECK_FALSE(number.found_in({}));
  CHECK(number.find("#1 #22", 1) == "#22");
  CHECK_FALSE(number.find("#1", 9));
  CHECK(number.capture("a #22") == "22");
  CHECK_FALSE(number.capture("a"));
  CHECK(Regex("").find({}) == "");
}

TEST_CASE("a bad expression says what is wrong", "[regex]") {
  CHECK_THROWS_WITH(Regex("a("), StartsWith("bad regular expression: missing )"));
}

TEST_CASE("required strings are few and long", "[regex]") {
  CHECK(Regex(R"(is\s+TaskList)").required_strings() == Strings{"tasklist"});
  CHECK_THAT(Regex("foo|(?i:BAR)").required_strings(), Catch::UnorderedEquals(Strings{"foo", "bar"}));
  CHECK(Regex("École").required_strings() == Strings{"cole"});
  CHECK(Regex(GENERATE("", "foo|.", "(foo)?", R"(\w+)")).required_strings().empty());
}

TEST_CASE("every match holds a required string", "[regex]") {
  const Strings letters = {"a", "ab", "B", "k", "K", "\u212A", "s", "\u017F", "é", "É", "Σ", "ς", "İ", "i"};
  Strings syntax = {"|",    "(?i)",   ".",       "a?",      "b*",        "[kS]",
                    "[Éa]", "(ab|É)", "(?i:sk)", "(ak){2}", "\\x{212A}", "\\b"};
  syntax.insert(syntax.end(), letters.begin(), letters.end());
  Dice dice(1);
  size_t filtered_matches = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string pattern = dice.text(syntax, 1, 4);
    const Regex regex(pattern);
    const Strings required = regex.required_strings();
    for (int sample = 0; sample < 20 && !required.empty(); ++sample) {
      const std::string text = dice.text(letters, 40, 40);
      const auto match = regex.find(text);
      if (!match) continue;
      ++filtered_matches;
      CAPTURE(pattern, *match, required);
      REQUIRE(
          std::ranges::any_of(required, [&](const auto& part) { return contains(lowercase(*match), part); }));
    }
  }
  CHECK(filtered_matches > 500);
}

}  // namespace
}  // namespace zero::test
