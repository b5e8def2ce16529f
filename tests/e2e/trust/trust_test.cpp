#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

constexpr std::string_view store = "../home/.config/zero/trust.json";

/// A project with hooks, MCP servers and a command, none of which does anything.
class Project : public Stage {
 public:
  Project() : Stage({says("ok")}) {
    write(".zero/hooks.json", R"({"hooks": []})");
    write(".zero/hooks/guard", "exit 0\n");
    write(".mcp.json", R"({"mcpServers": {}})");
    write(".zero/commands/review.md", "Review it.\n");
  }
};

}  // namespace

TEST_CASE("what a project brings is skipped and named until it is trusted, and again once that is taken back",
          "[trust]") {
  const Project project;
  const std::string skipping =
      "zero: skipping the project's MCP servers, commands, hooks, since it is not trusted; see zero trust\n";
  const Result untrusted = project.exec({"task"});
  CHECK_THAT(untrusted, Exits(0));
  CHECK(untrusted.err == skipping);
  CHECK(project.exec({"task", "--trust-project"}).err.empty());
  CHECK_FALSE(project.exists(store));

  CHECK(project.zero({"trust"}).out ==
        concat("Trusted ", project.work, " as it is now: MCP servers, commands, hooks\n"));
  CHECK(project.run({"stat", "-c%a", std::string(store)}).out == "600\n");
  CHECK(project.exec({"task"}).err.empty());

  CHECK_THAT(project.zero({"trust", "remove"}), Exits(0));
  CHECK(project.exec({"task"}).err == skipping);
  CHECK_THAT(project.zero({"trust", "remove"}), Exits(2));
}

TEST_CASE("any change to trusted hooks stops the run until they are trusted again", "[trust]") {
  const std::string change =
      GENERATE("echo >> .zero/hooks.json", "rm .zero/hooks.json", "rm -r .zero", "touch .zero/hooks/new",
               "mv .zero/hooks/{guard,other}", "echo exit 1 > linked", "chmod +x .zero/hooks/guard");
  const Project project;
  REQUIRE_THAT(project.shell("touch linked; ln -s ../../linked .zero/hooks/link; zero trust && " + change),
               Exits(0));
  INFO(change);
  const Result result = project.exec({"task"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("hooks of") && Contains("zero trust"));
  CHECK(project.model.request_count() == 0);
  CHECK_THAT(project.shell("zero trust && zero exec task"), Exits(0));
}

TEST_CASE("another part that changes or appears is skipped alone, and list shows it", "[trust]") {
  const Project project;
  REQUIRE_THAT(project.shell("zero trust; touch .zero/hooks.json; echo more > README"), Exits(0));
  CHECK(project.zero({"trust", "list"}).out == concat(project.work, "  unchanged\n"));
  project.write(".mcp.json", "{}");
  project.write(".zero/plugins/new/plugin.json", "{}");
  const Result result = project.exec({"task"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.err ==
        "zero: skipping the project's MCP servers, plugins, changed since you trusted it; see zero trust\n");
  const Json listed = json::parse(project.zero({"trust", "list", "--json"}).out).at("trusted").at(0);
  CHECK(listed.at("path") == project.work.native());
  CHECK(json::dump(listed.at("changed")) == R"(["MCP servers","plugins"])");
}

TEST_CASE("trust is for one directory, by whichever name, and not for a copy or a subdirectory", "[trust]") {
  const Project project;
  REQUIRE_THAT(
      project.shell("cp -r . ../copy; cp -r ../copy inner; ln -s work ../alias; zero trust add ../alias"),
      Exits(0));
  CHECK(project.exec({"task"}).err.empty());
  CHECK_THAT(project.exec({"task", "-C", "../copy"}).err, Contains("not trusted"));
  CHECK_THAT(project.exec({"task", "-C", "inner"}).err, Contains("not trusted"));
  CHECK_THAT(
      project.shell("zero trust add inner && rm -r inner && zero trust list && zero trust remove inner"),
      Exits(0));
  CHECK_THAT(project.zero({"trust", "add", "inner"}), Exits(2));
}

TEST_CASE("a file that can't be hashed can't be trusted, and doesn't stop a run without trust", "[trust]") {
  const std::string oddity =
      GENERATE("mkfifo .zero/hooks/odd", "ln -s /dev/zero .zero/hooks/odd", "truncate -s 1G .zero/hooks/odd");
  const Project project;
  const Result result = project.shell(oddity + "; zero trust");
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains(".zero/hooks/odd"));
  CHECK_THAT(project.exec({"task"}), Exits(0));
}

TEST_CASE("a store of the Go program's, a newer one or a damaged one never lets hooks lapse quietly",
          "[trust]") {
  const auto [content, complaint] = GENERATE(table<std::string, std::string>({
      {R"({"trusted": ["WORK"]})", "then run zero trust"},
      {R"({"version": 2, "trusted": []})", "version 2, from a newer zero"},
      {R"({"trusted": [1]})", "a list of paths"},
      {R"({"trusted": "WORK"})", "a list of paths"},
      {R"({"trusted": [)", "trust.json"},
  }));
  const Project project;
  project.write(store, replace_all(content, "WORK", project.work.native()));
  const Result result = project.exec({"task"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains(complaint));
}

TEST_CASE("projects that are trusted at the same time are all kept", "[trust]") {
  CHECK(Scratch()
            .shell("mkdir {1..8}; ls | xargs -P8 -n1 zero trust add > /dev/null; zero trust list | wc -l")
            .out == "8\n");
}

}  // namespace zero::test
