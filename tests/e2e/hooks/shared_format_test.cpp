#include "e2e/hooks/hooked.hpp"
#include "e2e/mcp/peers.hpp"

namespace zero::test {
namespace {

void write_shared_hook(const Scratch& scratch, const char* event, const char* matcher, Json hook) {
  hook["type"] = "command";
  scratch.write(user_hooks, json::dump({{"hooks", {{event, {{{"matcher", matcher}, {"hooks", {hook}}}}}}}}));
}

TEST_CASE("a hook with a condition gets the calls that may meet it, and no others", "[hooks]") {
  const auto edits = [](const char* path) {
    return calls(
        "apply_patch",
        json::dump({{"patch", concat("*** Begin Patch\n*** Add File: ", path, "\n+x\n*** End Patch")}}));
  };
  const auto [condition, step, is_met] = GENERATE_REF(table<const char*, Step, bool>({
      {"Bash(git push *)", runs("echo git push"), false},
      {"Bash(git push *)", runs("git pushy"), false},
      {"Bash(git push *)", runs("git push"), true},
      {"Bash(git push:*)", runs("ls && A=1 env git push origin"), true},
      {"Bash(git push *)", runs("echo $(sh -c '/usr/bin/git push')"), true},
      {"Bash(git push *)", runs("verb=push; git $verb"), true},
      {"Bash(git push *)", writes("a"), false},
      {"Bash(*secrets/*)", runs("echo y >> secrets/key"), true},
      {"Bash(git commit -m \"*\")", runs("ls; git commit -m 'x'"), true},
      {"Bash(npm run test:*)", runs("npm run test:unit"), true},
      {"Bash(touch *)", runs("find . -exec touch {} +"), true},
      {"Bash(touch *)", runs("trap 'touch a' EXIT"), true},
      {"Edit(src/)", writes("src/a/b.ts"), true},
      {"edit_file(src/**)",
       calls("apply_patch", R"({"patch": "*** Begin Patch\n*** Delete File: src/a\n*** End Patch"})"), true},
      {"apply_patch(src/**)", edits("src/a.c"), true},
      {"apply_patch(src/**)", edits("lib/a.c"), false},
      {"Edit(*.ts)", writes("src/a.ts"), true},
      {"Edit(/src/**)", edits("src/a.c"), true},
      {"Edit(/src/**)", edits("lib/src/a.c"), false},
  }));
  const Stage stage({step, says("done")});
  write_shared_hook(stage, "PreToolUse", "", {{"if", condition}, {"command", "exit 2"}});
  const Result result = stage.exec({"--auto", "low", "go"});
  INFO(condition << ": " << stage.model.seen(1).results.at(0));
  CHECK(stage.model.seen(1).results.at(0).starts_with("Refused") == is_met);
  CHECK_THAT(result.err, !Contains("unknown key"));
}

TEST_CASE("a hook can replace a result, and a failed call has an event of its own", "[hooks]") {
  const bool fails = GENERATE(false, true);
  const Stage stage({runs(concat("echo on-$((1+1)); exit ", fails ? 1 : 0)), says("done")});
  const Json scrubber{
      {"command",
       R"(jq '{hookSpecificOutput: {updatedToolOutput: (.tool_response | .stdout |= sub("on-2"; "gone"))}}')"}};
  const std::string event = GENERATE("PostToolUse", "PostToolUseFailure");
  write_shared_hook(stage, event.c_str(), "Bash", scrubber);
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK(stage.model.last_seen().results.at(0).starts_with("gone") == (fails == event.ends_with("Failure")));
}

TEST_CASE("a result is withheld if the hook that rewrites it can't be understood", "[hooks]") {
  const Stage stage({runs("echo on-$((1+1))"), says("done")});
  write_shared_hook(stage, "PostToolUse", "Bash",
                    {{"command", R"(echo log; echo '{"updatedToolOutput": "gone"}')"}});
  CHECK_THAT(stage.exec({"go"}).err, Contains("the result is withheld"));
  CHECK_THAT(stage.model.last_seen().results.at(0), !Contains("on-2"));
}

TEST_CASE("a hook knows a specialist's call as Agent, and a server's tool by the server's own name",
          "[hooks]") {
  const auto [step, matcher] = GENERATE(table<Step, const char*>(
      {{calls("Task", R"({"prompt": "x"})"), "Agent"}, {calls("mcp_my_srv_ok", "{}"), "mcp__my-srv__ok"}}));
  const Stage stage({step, says("done")});
  stage.configure(json::dump({{"mcpServers", {{"my-srv", scripted_server(stage)}}}}));
  write_script(stage, "guard", "jq -r .tool_name >\"$1\"; exit 2");
  write_shared_hook(stage, "PreToolUse", matcher,
                    {{"command", "${CLAUDE_PROJECT_DIR}/guard"}, {"args", {"${CLAUDE_PROJECT_DIR}/seen"}}});
  stage.exec({"--auto", "medium", "go"});
  CHECK(stage.read("seen") == concat(matcher, "\n"));
}

TEST_CASE("an event that only other agents have is a warning, and a misspelt one an error", "[hooks]") {
  const Stage stage({says("done")});
  write_shared_hook(stage, "Notification", "", {{"command", "true"}});
  const Result result = stage.exec({"go"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("Notification never run"));
  write_shared_hook(stage, "PreToolUs", "", {{"command", "true"}});
  CHECK_THAT(stage.exec({"go"}), Exits(3));
}

}  // namespace
}  // namespace zero::test
