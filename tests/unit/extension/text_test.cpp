#include "extension/command.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("front matter reads alike however it is written and saved", "[extension]") {
  const std::string text =
      GENERATE("---\nname: a\ntools: [x, y]\n---\nBody\n\n---\nmore\n",
               "\xEF\xBB\xBF---\r\nname: a\r\ntools: x, y\r\n---\r\nBody\r\n\r\n---\r\nmore",
               "\n--- \n# note\nname: >\n  a\ntools:\n  - x\n  - 'y'\n---\n\nBody\n\n---\nmore");
  const extension::FrontMatterFile manifest = extension::parse_manifest(text);
  CHECK(manifest.text("name") == "a");
  CHECK(manifest.text("tools") == "x, y");
  CHECK(manifest.body == "Body\n\n---\nmore");
}

TEST_CASE("a description is read as it stands, and the keys after it still count", "[extension]") {
  const std::string description =
      GENERATE("Two steps: sand, varnish", "[pr] [priority]", "\"Quoted\" and more", "[one]",
               "For edits.\n<example>\nContext: A change.\nuser: \"tidy\"\n</example>");
  const extension::FrontMatterFile manifest =
      extension::parse_manifest("---\ndescription: " + description + "\ntools: [x]\n---\n");
  CHECK(manifest.fields == std::map<std::string, Strings>{{"description", {description}}, {"tools", {"x"}}});
}

TEST_CASE("faulty front matter is an error that says where", "[extension]") {
  const auto [text, fault] = GENERATE(table<std::string, std::string>({
      {"---\nname: a\ntools: [a] b\n---\n", "line 3"},
      {"---\nname: a\nname: b\n---\n", "line 3: 'name' stands twice"},
      {"---\nname: a\n", "no closing line"},
      {"---\n- a\n---\n", "key: value"},
      {"---\na: " + std::string(10'000, '[') + "\n---\n", "line"},
      {"\xFF\xFE-", "UTF-8"},
  }));
  CHECK_THROWS_WITH(extension::parse_manifest(text), Contains(fault));
}

TEST_CASE("a manifest that is written reads back the same", "[extension]") {
  const std::string value = GENERATE("plain", "a: b # c", "null", "one\n---\nmodel: other", "[x]", "\"é\"");
  const extension::FrontMatterFile written{{{"description", {value}}, {"tools", {"mcp_*", "*"}}},
                                           "---\nbody"};
  const extension::FrontMatterFile read = extension::parse_manifest(extension::format_manifest(written));
  CHECK(read.fields == written.fields);
  CHECK(read.body == written.body);
}

TEST_CASE("arguments are filled in once", "[extension]") {
  const auto [body, arguments, prompt] = GENERATE(table<std::string, std::string, std::string>({
      {"<$ARGUMENTS>", "a  $1", "<a  $1>"},
      {"$2,$1,$3.", "a $ARGUMENTS", "$ARGUMENTS,a,$3."},
      {"$1: $1,000 $1.5M $1K awk '{print $1}' $1", "a", "a: $1,000 $1.5M $1K awk '{print $1}' a"},
      {"$ARGUMENTS[1] $ARGUMENTS[0]", "a b", "b a"},
      {"$$1 $0 $HOME $", "", "$1 $0 $HOME $"},
      {"Review.", "main.c", "Review.\n\nmain.c"},
  }));
  CHECK(extension::with_arguments(body, arguments).prompt == prompt);
}

}  // namespace
}  // namespace zero::test
