#include "hooked.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

Json listing_of(const Scratch& scratch) {
  return json::parse(scratch.zero({"hooks", "list", "--json"}).out);
}

/// Those that would run, in order.
std::string active_ids(const Scratch& scratch) {
  Strings ids;
  const Json listing = listing_of(scratch);
  for (const Json& hook : listing.at("hooks").at("hooks")) {
    if (json::flag(hook, "enabled") && json::flag(hook, "trusted")) ids.push_back(hook.at("id"));
  }
  return join(ids, " ");
}

Result add_starter(const Scratch& scratch, const std::string& id, const std::string& command) {
  return scratch.zero({"hooks", "add", id, "--event", "sessionStart", "--command", command});
}

std::string hooks_sample(const Scratch& scratch, const char* name) {
  return scratch.read(source_directory() / "tests/samples/hooks" / name);
}

TEST_CASE("a project's hooks run only once it is trusted", "[hooks]") {
  const Stage stage({says("Done.")});
  write_hooks(stage, {shell_hook("a", "sessionStart", "touch ran")}, project_hooks);
  const Result skipped = stage.exec({"go"});
  CHECK_THAT(skipped, Exits(0));
  CHECK_THAT(skipped.err, Contains("skipping the project's hooks") && Contains("zero trust"));
  CHECK_THAT(stage.zero({"hooks", "test", "a"}), Exits(3));
  CHECK_THAT(stage.zero({"hooks", "enable", "a"}), Exits(0));
  CHECK_THAT(stage.zero({"hooks"}).err, Contains("not trusted"));
  CHECK(!stage.exists("ran"));
  CHECK_THAT(stage.exec({"--trust-project", "go"}), Exits(0));
  CHECK(stage.exists("ran"));
  CHECK(active_ids(stage).empty());
}

TEST_CASE("a broken hooks file of a project that is not trusted stops nothing", "[hooks]") {
  const Stage stage({says("Done.")});
  stage.write(project_hooks, "{");
  CHECK_THAT(stage.exec({"go"}), Exits(0));
}

TEST_CASE("a change to a trusted hook or its script stops the run until it is trusted again", "[hooks]") {
  const std::string change =
      GENERATE("sed -i s/sessionStart/sessionEnd/ .zero/hooks.json", "rm .zero/hooks.json",
               "echo '#' >> bin/start", "echo '#' > .zero/hooks/library");
  const Stage stage({says("Done.")});
  write_script(stage, "bin/start", "touch ran");
  stage.write(".zero/hooks/library", "");
  REQUIRE_THAT(add_starter(stage, "a", "bin/start"), Exits(0));
  REQUIRE_THAT(stage.shell(change), Exits(0));
  const Result result = stage.exec({"go"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("have changed since you trusted it"));
  CHECK_THAT(stage.zero({"hooks", "list"}), Exits(3));
  CHECK_THAT(add_starter(stage, "b", "true"), Exits(3));
  CHECK(!stage.exists("ran"));
  CHECK(stage.model.request_count() == 0);
  REQUIRE_THAT(stage.zero({"trust"}), Exits(0));
  CHECK_THAT(stage.exec({"go"}), Exits(0));
}

TEST_CASE("add trusts its own entry, and nothing else of the project", "[hooks]") {
  const Stage stage({says("Done.")});
  write_hooks(stage, {shell_hook("theirs", "sessionStart", "touch theirs")}, project_hooks);
  stage.write(".mcp.json", "{}");
  write_script(stage, ".zero/hooks/mine", "touch mine");
  REQUIRE_THAT(add_starter(stage, "mine", ".zero/hooks/mine"), Exits(0));
  write_script(stage, ".zero/hooks/more", "true");
  REQUIRE_THAT(add_starter(stage, "more", ".zero/hooks/more"), Exits(0));
  const Result result = stage.exec({"go"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("did not add (theirs)") && Contains("MCP servers"));
  CHECK(stage.exists("mine"));
  CHECK(!stage.exists("theirs"));

  write_script(stage, ".zero/hooks/mine", "true");
  CHECK_THAT(stage.exec({"go"}), Exits(3));
  REQUIRE_THAT(stage.zero({"trust"}), Exits(0));
  CHECK(active_ids(stage) == "mine more theirs");
}

TEST_CASE("only a trusted project's hook takes the place of the user's, and that is said", "[hooks]") {
  const Stage stage({says("Done.")});
  write_hooks(stage, {shell_hook("a", "sessionStart", "echo user >> ran")});
  write_hooks(stage, {shell_hook("a", "sessionStart", "echo project >> ran")}, project_hooks);
  stage.exec({"go"});
  CHECK_THAT(stage.exec({"--trust-project", "go"}).err, Contains("'a' takes the place of yours"));
  stage.write(project_hooks,
              json::dump({{"enabled", false}, {"hooks", Json::array({shell_hook("a", "stop", "false")})}}));
  CHECK_THAT(stage.exec({"--trust-project", "go"}), Exits(0));
  CHECK(stage.read("ran") == "user\nproject\nuser\n");
}

TEST_CASE("hooks are added, turned off and on, and removed, in either file and format", "[hooks]") {
  const Scratch scratch;
  const bool for_user = GENERATE(false, true);
  const std::string file = for_user ? user_hooks : project_hooks;
  const bool shared_format = GENERATE(false, true);
  if (shared_format) scratch.write(file, R"({"hooks": {}})");
  const auto change = [&](Strings words) {
    words.insert(words.begin(), "hooks");
    words.emplace_back("--json");
    if (for_user) words.emplace_back("--user");
    const Result result = scratch.zero(words);
    REQUIRE_THAT(result, Exits(0));
    return json::text(json::parse(result.out), "action");
  };
  CHECK(change({"add", "a", "--event", "stop", "--command", "true"}) == "added");
  CHECK(change({"add", "a", "--event", "beforeTool", "--command", "echo", "--arg", "-n", "--arg", "$x y",
                "--matcher", "bash", "--timeout", "2m", "--name", "N", "--description", "D"}) == "replaced");
  Json expected = json::parse(R"({"id": "a", "event": "beforeTool", "command": "echo", "args": ["-n", "$x y"],
      "matcher": "bash", "timeout": 120, "timeoutMs": 120000, "name": "N", "description": "D", "enabled": true,
      "trusted": true})");
  expected["source"] = for_user ? "user" : "project";
  CHECK(listing_of(scratch)["hooks"]["hooks"] == Json::array({expected}));
  CHECK(json::parse(scratch.read(file))["hooks"].is_object() == shared_format);
  change({"disable", "a"});
  CHECK(active_ids(scratch).empty());
  change({"enable", "a"});
  CHECK(active_ids(scratch) == "a");
  change({"rm", "a"});
  CHECK(listing_of(scratch) ==
        json::parse(R"({"hooks": {"enabled": true, "hooks": []}, "diagnostics": []})"));
}

TEST_CASE("a hook that is turned off, or whose matcher does not fit, does not run", "[hooks]") {
  const Stage stage({writes("made"), says("Done.")});
  std::vector<Json> entries{shell_hook("a", "beforeTool", "false"), shell_hook("b", "beforeTool", "false")};
  entries[0]["enabled"] = false;
  entries[1]["matcher"] = "bash";
  write_hooks(stage, entries);
  CHECK_THAT(stage.exec({"--auto", "low", "go"}), Exits(0));
  CHECK(stage.exists("made"));
  CHECK(!stage.exists(audit_log));
}

TEST_CASE("wrong usage of zero hooks is exit 2, and changes nothing", "[hooks]") {
  const Scratch scratch;
  REQUIRE_THAT(add_starter(scratch, "start", "true"), Exits(0));
  const std::string before = scratch.read(project_hooks);
  const std::pair<const char*, const char*> cases[]{
      {"add a --command true", "--event is missing"},
      {"add a --event stop", "--command is missing"},
      {"add a/b --event stop --command true", "its id must be"},
      {"add a --event stop --command true --matcher bash", "takes no matcher"},
      {"add a --event beforeTool --command true --matcher bsah", "did you mean 'bash'?"},
      {"add a --event stop --command true --timeout 0", "timeout"},
      {"remove absent", "has no hook 'absent'"},
      {"test stat", "did you mean 'start'?"},
      {"test start --tool bash", "--tool has no place"},
      {"log -n 0", "limit"},
  };
  for (const auto& [words, fault] : cases) {
    const Result result = scratch.zero(split(concat("hooks ", words), " "));
    CHECK_THAT(result, Exits(2));
    CHECK_THAT(result.err, Contains(fault));
  }
  CHECK(scratch.read(project_hooks) == before);
}

TEST_CASE("a file that an edit would damage is left as it is", "[hooks]") {
  const Scratch scratch;
  const std::string text = GENERATE("// why\n{\"hooks\": []}", "{\"hooks\": [");
  scratch.write(project_hooks, text);
  CHECK_THAT(add_starter(scratch, "a", "true"), Exits(3));
  CHECK(scratch.read(project_hooks) == text);
}

TEST_CASE("list names each problem with its fix", "[hooks]") {
  const Scratch scratch;
  scratch.write("plain", "");
  scratch.write(user_hooks, R"({"hooks": [
      {"id": "a", "event": "stop", "command": "make test"},
      {"id": "b", "event": "stop", "command": "./plain"},
      {"id": "c", "event": "stop", "command": "sh", "args": ["absent.sh"]},
      {"id": "d", "event": "beforeTool", "command": "true", "matcher": "NotebookRead"}]})");
  const Result result = scratch.zero({"hooks"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("'make test' is not in PATH; put its arguments in args") &&
                             Contains("plain is not executable; run chmod +x") &&
                             Contains("absent.sh is missing") && Contains("'d' never runs"));
  CHECK(listing_of(scratch)["diagnostics"].size() == 4);
}

TEST_CASE("a matcher of a tool that only some runs have is not called idle", "[hooks]") {
  const Scratch scratch;
  scratch.write(scratch.home / ".config/zero/plugins/p/plugin.json",
                R"({"schemaVersion": 1, "id": "p", "tools": [{"name": "deploy_site", "command": "true"}]})");
  Json hook = shell_hook("a", "beforeTool", "true");
  hook["matcher"] = GENERATE(as<std::string>{}, "web_search", "ask_user", "deploy_site");
  write_hooks(scratch, {hook});
  CHECK(active_ids(scratch) == "a");
  CHECK(listing_of(scratch)["diagnostics"].empty());
}

TEST_CASE("test shows a hook's decision on a sample, and log shows that it ran", "[hooks]") {
  const Scratch scratch;
  REQUIRE_THAT(scratch.zero({"hooks", "add", "no-push", "--event", "beforeTool", "--matcher", "Bash",
                             "--command", "! grep -q 'git push'"}),
               Exits(0));
  CHECK_THAT(scratch.zero({"hooks", "test", "no-push"}), Exits(0));
  const Result blocked =
      scratch.zero({"hooks", "test", "no-push", "--json", "--args", R"({"command": "git push"})"});
  CHECK_THAT(blocked, Exits(1));
  CHECK(json::parse(blocked.out)["decision"] == "block");
  CHECK_THAT(scratch.zero({"hooks", "test", "no-push", "--tool", "grep"}), Exits(2));

  CHECK_THAT(scratch.zero({"hooks", "log"}).out, Contains("completed") && Contains("blocked"));
  CHECK_THAT(scratch.zero({"hooks", "log", "-n", "1"}).out, !Contains("completed") && Contains("blocked"));
  CHECK(scratch.zero({"hooks", "log", "other"}).out.empty());
}

TEST_CASE("racing processes lose no edit, and number the audit log without collisions", "[hooks]") {
  const Scratch scratch;
  const auto race = [&](const char* words) {
    return scratch.shell(concat("seq 8 | xargs -P 8 -I @ zero hooks ", words));
  };
  REQUIRE_THAT(race("add @ --event stop --command true"), Exits(0));
  CHECK(active_ids(scratch) == "1 2 3 4 5 6 7 8");
  REQUIRE_THAT(race("test @"), Exits(0));
  const std::vector<Json> records = json_lines(scratch.read(audit_log));
  REQUIRE(records.size() == 16);
  for (size_t i = 0; i < records.size(); ++i) CHECK(records[i].at("sequence") == i + 1);
}

TEST_CASE("stored hooks files keep their meaning", "[hooks]") {
  const auto [name, ids] = GENERATE(table<const char*, const char*>({
      {"hooks-unversioned.json", "lint no-push"},
      {"hooks-v1.json", "no-push tests"},
      {"hooks-shared.json", "PreToolUse-1 Stop-1"},
  }));
  const Scratch scratch;
  scratch.write(user_hooks, hooks_sample(scratch, name));
  CHECK(active_ids(scratch) == ids);
  CHECK(listing_of(scratch)["diagnostics"].empty());
}

TEST_CASE("stored trust in hooks still holds", "[hooks]") {
  const auto [name, ids] = GENERATE(table<const char*, const char*>(
      {{"trust-v1.json", "no-push tests"}, {"trust-added-v1.json", "tests"}}));
  const Scratch scratch;
  scratch.write(project_hooks, hooks_sample(scratch, "hooks-v1.json"));
  scratch.write(scratch.home / ".config/zero/trust.json",
                replace_all(hooks_sample(scratch, name), "/srv/project", scratch.work.native()));
  CHECK(active_ids(scratch) == ids);
}

TEST_CASE("a stored audit log is read and continued, also after damage", "[hooks]") {
  const Scratch scratch;
  const std::string stored = hooks_sample(scratch, GENERATE("audit-unversioned.jsonl", "audit-v1.jsonl"));
  const std::string damage = GENERATE("", "{\"sequence\": 9", "damaged\n");
  scratch.write(audit_log, stored + damage);
  write_hooks(scratch, {shell_hook("a", "stop", "true")});
  REQUIRE_THAT(scratch.zero({"hooks", "test", "a"}), Exits(0));
  const Result result = scratch.zero({"hooks", "log", "--json"});
  CHECK(contains(result.err, "1 damaged line") == damage.ends_with('\n'));
  Json executions = json::parse(result.out)["executions"];
  REQUIRE(executions.size() == 2);
  CHECK(executions[0]["hookId"] == "no-push");
  CHECK(executions[0]["status"] == "blocked");
  CHECK(executions[1]["sequence"] == 3);
}

TEST_CASE("an audit log of a newer version is refused by name", "[hooks]") {
  const Scratch scratch;
  scratch.write(audit_log, "{\"version\": 2, \"sequence\": 1}\n");
  const Result result = scratch.zero({"hooks", "log"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("version 2"));
}

}  // namespace
}  // namespace zero::test
