#include "e2e/hooks/hooked.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

Call command_of(const std::string& script) {
  return {"bash", json::dump({{"command", script}})};
}

TEST_CASE("a guard and the log see a call as it really runs", "[tools]") {
  const Stage stage({calls("Bash", R"({"cmd": "touch made", "description": "Make it"})"), says("done")});
  write_hooks(stage, {shell_hook("guard", "beforeTool", "! jq -e '.args.command == \"touch made\"'")});
  stage.exec({"--auto", "low", "--init-session-id", "s", "go"});
  CHECK(!stage.exists("made"));
  CHECK(records_of(stage, "s", "tool_call").at(0)["payload"]["name"] == "bash");
}

TEST_CASE("a guard of edits sees the text of each one in a list", "[tools]") {
  const Stage stage(
      {calls(
           "MultiEdit",
           R"({"file_path": "a", "edits": [{"old_string": "a", "new_string": "b"}, {"old_string": "b", "new_string": "TODO"}]})"),
       says("done")});
  stage.write("a", "a");
  write_hooks(stage,
              {shell_hook("guard", "beforeTool",
                          concat("! jq -r .", GENERATE("args", "tool_input"), ".new_string | grep TODO"))});
  stage.exec({"--auto", "low", "go"});
  CHECK_THAT(stage.model.seen(1).results.at(0), StartsWith("Refused"));
}

TEST_CASE("a patch that is sent to the shell is a write like any other", "[tools]") {
  const Stage stage(
      {runs("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: n\n+hi\n*** End Patch\nEOF"), says("done")});
  const bool may_write = GENERATE(true, false);
  CHECK_THAT(stage.exec({"--auto", may_write ? "low" : "read", "go"}), Exits(may_write ? 0 : 5));
  CHECK(stage.exists("n") == may_write);
}

TEST_CASE("a path that only looks right is taken, and for a wrong one the nearest is named", "[tools]") {
  const auto reads = [](const char* path) { return Call{"read_file", json::dump({{"path", path}})}; };
  const Stage stage({plays({.calls = {reads("shots/At 9.41 AM.txt"), reads("readme.md"), reads("util.c"),
                                      reads("src/utill.c"), reads("scr/main.c")}}),
                     says("done")});
  for (const char* path : {"shots/At 9.41\u202fAM.txt", "README.md", "src/util.c"})
    stage.write(path, "text\n");
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  const Strings results = stage.model.last_seen().results;
  CHECK(
      results.at(0) ==
      "1\ttext\n[the path is really shots/At 9.41\u202fAM.txt, with another case or a look-alike character]");
  CHECK_THAT(results.at(1), Contains("really README.md"));
  CHECK_THAT(results.at(2), EndsWith("there is src/util.c"));
  CHECK_THAT(results.at(3), EndsWith("did you mean 'util.c'?"));
  CHECK_THAT(results.at(4), EndsWith("did you mean 'src'?"));
}

TEST_CASE("a command that times out names the two ways to give it longer", "[tools]") {
  const Stage stage({calls("bash", R"({"command": "sleep 600", "timeout_ms": 50})"), says("done")});
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains("timeout_ms") && Contains("exec_command"));
}

TEST_CASE("calls that only read run side by side, and the others in order", "[tools]") {
  const Stage stage({plays({.calls = {command_of("cat first"),
                                      {"read_file", R"({"path": "a"})"},
                                      command_of("cat second"),
                                      command_of("echo new >a"),
                                      command_of("cat a")}}),
                     says("done")});
  stage.write("a", "old\n");
  // The first command can end only once the second has opened its FIFO.
  REQUIRE_THAT(
      stage.shell("mkfifo first second; { echo 2 >second; echo 1 >first; } & zero exec -n --auto low go"),
      Exits(0));
  CHECK(stage.model.last_seen().results == Strings{"1\n", "1\told\n", "2\n", "[no output]", "new\n"});
}

}  // namespace
}  // namespace zero::test
