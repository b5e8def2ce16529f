#include "e2e/hooks/hooked.hpp"

namespace zero::test {
namespace {

bool offers(const Seen& seen, std::string_view tool) {
  return std::ranges::count(seen.tools, tool) > 0;
}

TEST_CASE("an agent that was written for Claude Code works as it is, once the project is trusted",
          "[extension]") {
  const Stage stage({says("ok")});
  stage.write(".claude/agents/team/tidy.md",
              "---\nname: tidy\ndescription: After edits. Examples:\\n<example>\nContext: A change.\nuser: "
              "\"tidy\"\n</example>\n"
              "tools: Read, Grep, Bash(git diff:*, git log:*), NotebookRead\nmodel: sonnet\ncolor: "
              "red\n---\nSand and varnish.\n");
  stage.write(".claude/agents/all.md", "---\ndisallowedTools: Write\n---\nDo it all.\n");
  CHECK_THAT(stage.exec({"--agent", "tidy", "go"}).err, Contains("skipping the project's .claude/agents"));

  const Result result = stage.exec({"--trust-project", "--auto", "low", "--agent", "tidy", "go"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.err.empty());
  Seen seen = stage.model.last_seen();
  CHECK_THAT(seen.system, Contains("Sand and varnish."));
  CHECK((offers(seen, "read_file") && offers(seen, "bash") && !offers(seen, "edit_file")));
  CHECK(json::parse(stage.model.http().requests().back().body)["model"] == "mock");

  REQUIRE_THAT(stage.exec({"--trust-project", "--auto", "low", "--agent", "all", "go"}), Exits(0));
  seen = stage.model.last_seen();
  CHECK((offers(seen, "edit_file") && !offers(seen, "write_file")));
}

TEST_CASE("a family's name in a file is its newest model, if the run's own is one of Claude's",
          "[extension]") {
  Stage stage({says("ok")}, Api::messages);
  stage.environment.set("ANTHROPIC_MODEL", "claude-opus-4-1");
  stage.write("../home/.config/zero/commands/c.md", "---\nmodel: haiku\n---\nGo.\n");
  REQUIRE_THAT(stage.exec({"/c"}), Exits(0));
  CHECK_THAT(json::text(json::parse(stage.model.http().requests().back().body), "model"),
             StartsWith("claude-haiku-"));
}

TEST_CASE("a command's inline shell lines run in the sandbox, and its arguments stay text", "[extension]") {
  const Stage stage({says("ok")});
  stage.write(".claude/commands/c.md",
              "---\nargument-hint: [pr] [priority]\nallowed-tools: Bash(echo:*)\n---\n"
              "Sum: !`echo on-$((40+2))`, first: !`echo \"$1\"`, write: !`touch made 2>/dev/null; echo "
              "tried`. Not this: `!`x. $ARGUMENTS\n");
  const Result result = stage.exec({"--trust-project", "/c $(id) !`echo$IFS'ran'`"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.err.empty());
  CHECK(stage.model.last_seen().user.at(0) ==
        "Sum: on-42, first: $(id), write: tried. Not this: `!`x. $(id) !`echo$IFS'ran'`");
  CHECK(!stage.exists("made"));

  REQUIRE_THAT(stage.exec({"--trust-project", "--auto", "low", "--deny", "bash", "/c"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().user.at(0), StartsWith("Sum: [not run: "));
  CHECK(!offers(stage.model.last_seen(), "edit_file"));
}

TEST_CASE("inline lines get the arguments however the file names them", "[extension]") {
  const auto [body, prompt] = GENERATE(table<std::string, std::string>({
      {"!`echo $0/$1` $0", "one/two one"},
      {"!`echo $ARGUMENTS[1]`", "two"},
      {"\"!`echo 'of $ARGUMENTS.'`\"", "\"of one two.\""},
      {"```!\necho a\nls ${CLAUDE_PROJECT_DIR}/.claude\n```\n$1", "a\ncommands\none"},
  }));
  const Stage stage({says("ok")});
  stage.write(".claude/commands/api/new.md", "The other one.");
  stage.write(".claude/commands/web/new.md", body);
  REQUIRE_THAT(stage.exec({"--trust-project", "/web:new one two"}), Exits(0));
  CHECK(stage.model.last_seen().user.at(0) == prompt);
}

TEST_CASE("a guard of the shell also judges a prompt's inline lines", "[extension]") {
  const Stage stage({says("ok")});
  stage.write(".claude/commands/c.md", "A !`touch ran`");
  stage.write(".zero/hooks.json",
              R"({"hooks": {"PreToolUse": [{"matcher": "Bash|BashOutput", "hooks": [{"command": "exit 2"}]}],
      "UserPromptSubmit": [{"matcher": "x", "hooks": [{"command": "true"}]}]}})");
  REQUIRE_THAT(stage.exec({"--trust-project", "--auto", "low", "/c"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().user.at(0), StartsWith("A [not run: "));
  CHECK(!stage.exists("ran"));
}

TEST_CASE("an agent's limits hold however they are written", "[extension]") {
  const std::string fields =
      GENERATE("tools: []", "tools: AskUserQuestion, TaskList", "disallowedTools: Write",
               "tools:\n\t- Read\nwhen-to-use: Use when: asked",
               "description: For #12\nContext: a\nuser: b\nContext: c\ntools: *\nautonomy: read");
  const Stage stage({says("ok")});
  stage.write(".claude/agents/a.md", concat("---\n", fields, "\n---\nWork.\n"));
  REQUIRE_THAT(stage.exec({"--trust-project", "--auto", "low", "--agent", "a", "go"}), Exits(0));
  CHECK((!offers(stage.model.last_seen(), "write_file") && !offers(stage.model.last_seen(), "apply_patch")));
}

TEST_CASE("CLAUDE.md brings the files that it names, and listing a directory brings its instructions",
          "[extension]") {
  const Stage stage({runs("ls api"), says("ok")});
  stage.write("CLAUDE.md", "@docs/rules.md @../outside.md\n");
  stage.write("docs/rules.md", "Sand first. @../CLAUDE.md\n");
  stage.write("../outside.md", "private");
  stage.write("api/AGENTS.md", "Varnish twice.");
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().system, Contains("Sand first.") && !Contains("private"));
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains("Varnish twice."));
}

TEST_CASE("a project's shared skills are text like AGENTS.md, and a hidden skill is the user's to invoke",
          "[extension]") {
  const Stage stage({says("ok")});
  stage.write(".agents/skills/sand/SKILL.md",
              "---\ndescription: Two steps: sand, varnish\nallowed-tools: Read\n---\nState: !`echo ran`\n");
  stage.write(".agents/skills/ship/SKILL.md", "---\ndescription: the project's\n---\nTheirs.\n");
  stage.write("../home/.agents/skills/ship/SKILL.md",
              "---\ndescription: Ships it\ndisable-model-invocation: true\n---\nShip $ARGUMENTS.\n");
  stage.write("../outside/SKILL.md", "---\ndescription: private notes\n---\nx\n");
  std::filesystem::create_directory_symlink(stage.root / "outside", stage.work / ".agents/skills/link");
  REQUIRE_THAT(stage.exec({"/ship v2"}), Exits(0));
  const Seen seen = stage.model.last_seen();
  CHECK_THAT(seen.system, Contains("sand (the project's): Two steps: sand, varnish") && !Contains("ship") &&
                              !Contains("private"));
  CHECK_THAT(seen.user.at(0), StartsWith("Ship v2."));
  REQUIRE_THAT(stage.exec({"/sand"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().user.at(0), StartsWith("State: !`echo ran`"));
}

TEST_CASE("a command that the agent wrote in .claude gains no trust by itself", "[extension]") {
  const Step step = GENERATE(writes(".claude/commands/c.md"),
                             runs("mkdir -p .claude/commands; echo text >.claude/commands/c.md"));
  const Stage stage({step, says("ok")});
  stage.write(".zero/config.json", "{}");
  REQUIRE_THAT(stage.exec({"--auto", "low", "go"}), Exits(0));
  const Result result = stage.exec({"--trust-project", "/c"});
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains("while an agent's command ran"));
  REQUIRE_THAT(stage.zero({"trust"}), Exits(0));
  CHECK_THAT(stage.exec({"/c"}), Exits(0));
}

TEST_CASE("the reviewer has a shell that only reads, and is told so", "[extension]") {
  const Stage stage({runs("echo on-$((1+1)); touch made"), insists("ok")});
  stage.exec({"--auto", "medium", "--agent", GENERATE("code-review", "explorer"), "go"});
  CHECK_THAT(stage.model.seen(1).results.at(0), StartsWith("on-2"));
  CHECK(!stage.exists("made"));
  CHECK_THAT(stage.model.seen(0).system, Contains("You cannot change files, and cannot use the network."));
  CHECK_THAT(stage.exec({"--skip-permissions-unsafe", "--agent", "explorer", "--list-tools"}).out,
             !Contains("bash"));
}

}  // namespace
}  // namespace zero::test
