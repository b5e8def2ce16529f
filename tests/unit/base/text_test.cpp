#include "base/text.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("pieces are joined and split", "[text]") {
  CHECK(concat("a", 'b', -1, size_t{2}, Path("/c"), std::string_view("d")) == "ab-12/cd");
  CHECK(join({"a", "", "b"}, ", ") == "a, , b");
  CHECK(join({}, ",").empty());
  CHECK(split(",a;,b,", ",;") == Strings{"a", "b"});
  CHECK(split(",,", ",").empty());
  CHECK(cut("a=b=c", '=').first == "a");
  CHECK(cut("a=b=c", '=').second == "b=c");
  CHECK(cut("a", '=').second.empty());
}

TEST_CASE("only LF ends a line", "[text]") {
  std::string_view text = "a\r\n\nb\rc";
  for (const std::string_view line : {"a\r\n", "\n", "b\rc", ""}) CHECK(take_line(text) == line);
  CHECK(chomp("a\r\n") == "a");
  CHECK(chomp("a\n\n") == "a\n");
  CHECK(chomp("a\r") == "a\r");
}

TEST_CASE("text is trimmed, lowered and replaced", "[text]") {
  CHECK(trim(" \t a b\r\n") == "a b");
  CHECK(trim(" \n").empty());
  CHECK(lowercase("@AZ[É") == "@az[É");
  CHECK(replace_all("aaa", "aa", "aaa") == "aaaa");
  CHECK(replace_all("abc", "", "x") == "abc");
}

TEST_CASE("a count is digits and nothing else", "[text]") {
  CHECK(parse_count("007") == 7);
  CHECK(parse_count("9223372036854775807") == INT64_MAX);
  CHECK_FALSE(parse_count(GENERATE("", "-0", "+1", " 1", "1 ", "1.0", "0x1", "²", "9223372036854775808")));
  CHECK(count_of(1, "line") == "1 line");
  CHECK(count_of(0, "line") == "0 lines");
}

TEST_CASE("only a near spelling is suggested", "[text]") {
  const Strings verbs = {"exec", "sessions", "version"};
  CHECK(spelling_hint("exce", verbs) == "; did you mean 'exec'?");
  CHECK(spelling_hint("VERSON", verbs) == "; did you mean 'version'?");
  CHECK(spelling_hint("sess", verbs) == "; did you mean 'sessions'?");
  CHECK(spelling_hint(GENERATE("", "x", "banana"), verbs).empty());
}

TEST_CASE("a path is within a directory only by whole names", "[text]") {
  CHECK(is_within("/a/b", "/a"));
  CHECK(is_within("/a", "/a"));
  CHECK(is_within("/a", "/"));
  CHECK_FALSE(is_within("/ab", "/a"));
  CHECK_FALSE(is_within("/", "/a"));
}

}  // namespace
}  // namespace zero::test
