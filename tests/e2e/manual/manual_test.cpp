#include "base/regex.hpp"
#include "os/file.hpp"
#include "support/check.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

Strings all_matches(const Regex& pattern, std::string_view text) {
  Strings found;
  size_t from = 0;
  while (const std::optional<std::string_view> match = pattern.find(text, from)) {
    found.emplace_back(trim(*match));
    from = match->data() - text.data() + match->size();
  }
  return found;
}

std::string man_page(const std::string& name) {
  return os::read_named_input(source_directory() / "man" / name, MiB);
}

TEST_CASE("each command has a page that names each of its flags", "[manual]") {
  const Scratch scratch;
  const std::string overview = scratch.zero({"--help"}).out;
  const Strings commands = all_matches(Regex(R"((?m)^  [a-z-]+  )"), overview);
  REQUIRE(commands.size() > 10);
  for (const std::string& command : commands) {
    INFO(command);
    CHECK(contains(man_page("zero.1.md"), "**" + command + "**"));
    const std::string page = man_page(concat("zero-", command == "serve" ? "mcp" : command, ".1.md"));
    for (const std::string& option :
         all_matches(Regex(R"((?m)^  (-\w, |    )--[a-z-]+)"), scratch.zero({command, "--help"}).out)) {
      const std::string flag = option.substr(option.find("--"));
      INFO(flag);
      if (flag != "--help") CHECK(Regex(flag + "[^a-z-]").found_in(page));
    }
  }
}

TEST_CASE("the Go program's aliases work, and what is lacking is named", "[manual]") {
  Scratch scratch;
  for (const auto& [alias, usual] :
       std::vector<std::pair<Strings, Strings>>{{{"providers", "list"}, {"providers"}},
                                                {{"providers", "catalog"}, {"providers"}},
                                                {{"models", "list"}, {"models"}},
                                                {{"session", "--help"}, {"sessions", "--help"}},
                                                {{"skill", "--help"}, {"skills", "--help"}},
                                                {{"plugin", "--help"}, {"plugins", "--help"}}}) {
    INFO(alias[0]);
    const auto result = scratch.zero(alias);
    CHECK(result.status == 0);
    CHECK(result.out == scratch.zero(usual).out);
  }
  CHECK(scratch.zero({"providers", "current"}).status == 3);
  const auto current =
      scratch.shell("GROQ_API_KEY=made-up zero providers current --json | jq -r .providers[].name");
  CHECK(current.out == "groq\n");

  const auto lacking = scratch.zero({"acp"});
  CHECK(lacking.status == 2);
  CHECK(contains(lacking.err, "acp is a command of the Go program"));
  CHECK(contains(scratch.shell("ZERO_TRACE=1 zero exec --list-tools").err, "ZERO_TRACE is a variable"));
}

}  // namespace
}  // namespace zero::test
