#include "base/wildcard.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("a wildcard matches a whole name", "[wildcard]") {
  CHECK(wildcard_match("mcp_*", "mcp_a/b"));
  CHECK(wildcard_match("[a-c]?\\*", "bx*"));
  CHECK_FALSE(wildcard_match("read", "read_file"));
}

TEST_CASE("path patterns read as git's do", "[wildcard]") {
  const auto [pattern, matching, others] = GENERATE(table<std::string, std::string, std::string>({
      {"*.c", "a.c x/y/.c", "a.cc a.c/b"},
      {"/*.c", "a.c", "x/a.c"},
      {"x/*.c", "x/a.c", "x/y/a.c y/x/a.c"},
      {"x/", "x y/x", "x/y"},
      {"**/x", "x a/b/x", "x/a"},
      {"x/**", "x/a x/a/b", "x"},
      {"a/**/b/c", "a/b/c a/b/b/x/b/c", "a/b/x/c"},
      {"", "", "a"},
  }));
  CAPTURE(pattern);
  for (const std::string& path : split(matching, " ")) CHECK(PathPattern(pattern).matches(path));
  for (const std::string& path : split(others, " ")) CHECK_FALSE(PathPattern(pattern).matches(path));
}

TEST_CASE("many stars don't make matching explode", "[wildcard]") {
  const std::string many(60, 'a');
  CHECK_FALSE(PathPattern(replace_all(many, "a", "**/a/") + "b").matches(replace_all(many, "a", "a/a/")));
  CHECK_FALSE(PathPattern(replace_all(many, "a", "*a") + "b").matches(many + many));
}

TEST_CASE("braces expand in order", "[wildcard]") {
  CHECK(expand_braces("{a,b}.{c,h}") == Strings{"a.c", "a.h", "b.c", "b.h"});
  CHECK(expand_braces("{a,b{c,d}}") == Strings{"a", "bc", "bd"});
  CHECK(expand_braces("*.ts{,x}") == Strings{"*.ts", "*.tsx"});
  CHECK(expand_braces("*.{py}") == Strings{"*.py"});
  CHECK(expand_braces("},{a\\,,b}") == Strings{"},a\\,", "},b"});
  for (const char* plain : {"", "a,b", "{}", "{a,b", "\\{a,b}"})
    CHECK(expand_braces(plain) == Strings{plain});
}

TEST_CASE("the expansion of braces is bounded", "[wildcard]") {
  const auto times = [](size_t count, std::string_view text) {
    return replace_all(std::string(count, 'x'), "x", text);
  };
  CHECK(expand_braces(times(8, "{a,b}")).size() == 256);
  CHECK_THROWS_WITH(expand_braces(times(60, "{a,b}") + "{}"), Contains("256 alternatives"));
  CHECK_THROWS_WITH(expand_braces(times(100'000, "{a}")), Contains("longer than"));
}

}  // namespace
}  // namespace zero::test
