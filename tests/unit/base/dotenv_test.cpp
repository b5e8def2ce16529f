#include "base/dotenv.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

std::string parsed(std::string_view text) {
  std::string out;
  for (const dotenv::Assignment& one : dotenv::parse(text))
    out += concat(one.line, ":", one.name, "<", one.value, ">");
  return out;
}

TEST_CASE("a .env file is read as people save it", "[mask][dotenv]") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"A=1", "1:A<1>"},
      {"\xEF\xBB\xBF"
       "A=1\r\nB=\"2\"\r\n",
       "1:A<1>2:B<2>"},
      {"  export\tA = one two  \nexport=x", "1:A<one two>2:export<x>"},
      {"A=1\nA=2", "1:A<1>2:A<2>"},
      {"# A=1\n\nnot a line\n=x\nB=\nC= # none", "5:B<>6:C<>"},
      {"A=a#b # comment\nB='a # b' # comment\nC=#c", "1:A<a#b>2:B<a # b>3:C<#c>"},
      {"A=x=y==", "1:A<x=y==>"},
      {R"(A="'x'")", "1:A<'x'>"},
      {R"(A="a\"b\\n\n\q")", "1:A<a\"b\\n\n\\q>"},
      {R"(A='a\n${B}')", R"(1:A<a\n${B}>)"},
      {"A=\"one\r\nB=two\"\nC=3", "1:A<one\nB=two>3:C<3>"},
      {"A=\"unclosed\nB=\"2\"", "1:A<\"unclosed>2:B<2>"},
      {"A='x'y", "1:A<'x'y>"},
  }));
  CHECK(parsed(text) == expected);
}

}  // namespace
}  // namespace zero::test
