#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/skip.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

TEST_CASE("the first request says where the model works, in under 8 KB", "[exec][prompt]") {
  if (!have_program("git")) return;
  Stage stage({says("ok")});
  stage.environment.set("TZ", "NZST-12");
  stage.write("Makefile", "all:\ntest: all\n");
  for (const char* path : {"src/a.c", "src/b.c", "node_modules/x/index.js", "line\nbreak"})
    stage.write(path, "");
  REQUIRE_THAT(
      stage.shell("git init -q -b topic && git add src && echo x >src/b.c && touch src/a.c .git/MERGE_HEAD"),
      Exits(0));
  REQUIRE_THAT(stage.exec({"--auto", "low", "go"}), Exits(0));
  const std::string system = stage.model.seen(0).system;
  CHECK_THAT(system, Contains("Linux") && Contains("zone NZST (+1200)") &&
                         Contains("node_modules/ src/{a.c,b.c}") && !Contains("\nbreak"));
  CHECK_THAT(system, Contains("branch topic, in the middle of a merge; unstaged changes in src/b.c\n"));
  CHECK_THAT(system, Contains("make test") && Contains("sandbox") && Contains("Never weaken") &&
                         Contains("Don't commit"));

  for (int i = 0; i < 300; ++i) stage.write(concat("a directory with a long name, number ", i, "/file"), "");
  REQUIRE_THAT(stage.exec({"--auto", "low", "go"}), Exits(0));
  CHECK(stage.model.http().requests().at(1).body.size() < 8000);
}

TEST_CASE("what differs between two jobs comes after all that they share", "[exec][prompt]") {
  const Stage stage({says("ok")});
  for (const char* directory : {"one", "two"}) {
    stage.write(Path(directory) / "AGENTS.md", "Indent by seven.");
    REQUIRE_THAT(stage.exec({"-C", directory, "--auto", "medium", "--system", "Be brief.", "go"}), Exits(0));
  }
  const std::string first = stage.model.seen(0).system;
  const std::string second = stage.model.seen(1).system;
  CHECK_THAT(std::string(first.begin(), std::ranges::mismatch(first, second).in1),
             Contains("Indent by seven.") && Contains("Be brief.") &&
                 EndsWith(concat("Workspace: ", stage.work, "/")));
}

TEST_CASE("CLAUDE.md counts where there is no AGENTS.md", "[exec][prompt]") {
  const Stage stage({says("ok")});
  stage.write("CLAUDE.md", "Indent by seven.");
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().system, Contains("Indent by seven."));
  stage.write("AGENTS.md", "Indent by nine.");
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().system, Contains("Indent by nine.") && !Contains("seven"));
}

TEST_CASE("a directory's instructions come once, when the model first touches it", "[exec][prompt]") {
  const Step touch =
      GENERATE(calls("read_file", R"({"path": "web/app/a"})"), runs("cat web/app/a"), runs("cd web && ls"),
               calls("write_file", R"({"path": "web/new", "content": ""})"));
  const Stage stage({runs("cat node_modules/x/a"), touch, runs("cat web/app/a"), says("ok")});
  for (const char* path : {"web/app/a", "node_modules/x/a"}) stage.write(path, "text\n");
  for (const char* path : {"web/AGENTS.md", "node_modules/x/AGENTS.md"})
    stage.write(path, "Indent by seven.");
  REQUIRE_THAT(stage.exec({"--auto", "low", "go"}), Exits(0));
  const Seen seen = stage.model.last_seen();
  CHECK_THAT(seen.system, !Contains("seven"));
  CHECK(seen.results.at(0) == "text\n");
  CHECK_THAT(seen.results.at(1), Contains("Instructions from web/AGENTS.md:\nIndent by seven."));
  CHECK(seen.results.at(2) == "text\n");
}

TEST_CASE("zero context counts what a request would hold, and asks no model", "[exec][context]") {
  const Stage stage({calls("read_file", R"({"path": "a"})"), says("ok")});
  stage.configure(R"({"models": [{"id": "mock", "contextWindow": 50000}]})");
  stage.write("AGENTS.md", std::string(4000, 'x'));
  stage.write("a", std::string(8000, 'y'));
  const auto tokens = [](const Json& report, std::string_view key) {
    const Json& all = report["categories"];
    return (*std::find_if(all.begin(), all.end(),
                          [&](const Json& one) { return one["key"] == key; }))["tokens"]
        .get<int>();
  };
  const Json fresh = json::parse(stage.zero({"context", "--json"}).out);
  CHECK(stage.model.request_count() == 0);
  CHECK(fresh["contextWindow"] == 50000);
  CHECK(fresh["compactsAtTokens"] == 40000);
  CHECK(tokens(fresh, "instructions") / 100 == 10);
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK(fresh["toolCount"] == stage.model.seen(0).tools.size());
  CHECK(tokens(fresh, "system") + tokens(fresh, "instructions") ==
        (std::ssize(stage.model.seen(0).system) + 3) / 4);
  CHECK(tokens(json::parse(stage.zero({"context", "--continue", "--json"}).out), "toolResults") / 100 == 20);
  CHECK_THAT(stage.zero({"context"}).out,
             Contains("AGENTS.md") && Contains("The window of mock is 50000 tokens"));
}

}  // namespace
}  // namespace zero::test
