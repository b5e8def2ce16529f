#include "e2e/hooks/hooked.hpp"
#include "support/paths.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

const std::string go_samples = source_directory() / "tests/samples/extensions-go";

/// The samples in the Go program's formats, where it keeps them for the user or for a project.
void copy_samples(const Scratch& scratch, bool to_project) {
  REQUIRE_THAT(
      scratch.shell(to_project ? concat("cp -r '", go_samples, "' .zero")
                               : concat("mkdir -p ~/.config ~/.local/share/zero; cp -r '", go_samples,
                                        "' ~/.config/zero; mv ~/.config/zero/skills ~/.local/share/zero")),
      Exits(0));
}

Step calls_deferred(const std::string& name, const Json& arguments) {
  return calls("tool_call", json::dump({{"name", name}, {"arguments", arguments}}));
}

TEST_CASE("each field of the Go program's command and specialist has its effect", "[extension]") {
  const Stage stage({says("ok")});
  copy_samples(stage, GENERATE(false, true));
  const auto request_of = [&](Strings arguments) {
    arguments.emplace_back("--trust-project");
    const Result result = stage.exec(arguments);
    REQUIRE_THAT(result, Exits(0));
    CHECK(result.err.empty());
    return stage.model.http().requests().back().json();
  };
  Json request = request_of({"/review", "HEAD~1", "closely"});
  CHECK(stage.model.last_seen().user == Strings{"Review HEAD~1 for $5. All of it: HEAD~1 closely"});
  CHECK(request["model"] == "command-model");
  CHECK(request["reasoning_effort"] == "high");
  CHECK_THAT(stage.model.last_seen().system,
             Contains("question about the workspace") && Contains("Trust no figure."));
  CHECK(stage.model.last_seen().tools == Strings{"read_file", "grep", "give_up"});
  CHECK(request_of({"--agent", "auditor", "go"})["model"] == "auditor-model");
  request_of({"--continue", "go on"});
  CHECK(stage.model.last_seen().tools == Strings{"read_file", "grep", "give_up"});
  CHECK(request_of({"-m", "flagged", "/review"})["model"] == "flagged");
  request_of({"/tidy a.c"});
  CHECK(stage.model.last_seen().user == Strings{"Tidy a.c."});
}

TEST_CASE("a skill is listed by name, and its text and files are read on demand", "[extension]") {
  Stage stage({calls_deferred("skill", {{"name", "release-notes"}}),
               calls_deferred("skill", {{"skill", "style"}}),
               calls("read_file", R"({"path": "~/.local/share/zero/skills/release-notes/template.txt"})"),
               says("ok")});
  copy_samples(stage, false);
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.model.seen(0).system, Contains("release-notes: Writes release notes") &&
                                             Contains("style: The house style") && !Contains("template.txt"));
  const Strings results = stage.model.last_seen().results;
  CHECK_THAT(results.at(0), StartsWith("Start from template.txt.") && Contains("skills/release-notes]"));
  CHECK_THAT(results.at(1), StartsWith("Short lines."));
  CHECK_THAT(results.at(2), Contains("What is new:"));
  REQUIRE_THAT(stage.exec({"--impersonal", "go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().system, !Contains("release-notes") && !Contains("house style"));
}

TEST_CASE("a plugin's tool needs leave, runs in the sandbox, and is followed by its hook", "[extension]") {
  const auto [flags, status, writes] = GENERATE(table<std::string, int, bool>(
      {{"--auto low", 5, false}, {"--allow lint_check", 0, false}, {"--auto medium", 0, true}}));
  const Stage stage(
      {calls_deferred("lint_check", {{"file", "a.c"}}), status == 0 ? insists("ok") : says("ok")});
  copy_samples(stage, GENERATE(false, true));
  REQUIRE_THAT(stage.exec(split(flags + " --trust-project go", " ")), Exits(status));
  CHECK(stage.exists("touched") == writes);
  CHECK_THAT(stage.zero({"exec", "--trust-project", "--auto", "high", "--list-tools"}).out,
             Contains("Lints a file") && !Contains("lint_purge"));
  if (status != 0) return;
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains(R"(checked {"file":"a.c"} with lint, key '')") &&
                                                        Contains("[hook lint.note] noted by lint"));
}

TEST_CASE("opening a plugin's directory leaves what lies beside it secret", "[extension]") {
  const Stage stage({runs("cat ~/.config/zero/more.env; cat copy"), says("ok")});
  copy_samples(stage, false);
  stage.write(stage.home / ".config/zero/more.env", "DB_PASSWORD=made-up-5d1c77aa\n");
  stage.write("copy", "seen made-up-5d1c77aa");
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains("seen [REDACTED]") && !Contains("DB_PASSWORD"));
}

TEST_CASE("a project's extensions are marked as its own, and need trust", "[extension]") {
  const Stage stage({says("ok")});
  copy_samples(stage, true);
  for (const char* kind : {"commands", "skills", "specialist", "plugins"}) {
    const Json first = json_from(stage, {kind, "--json"}).at(0);
    CHECK((first.at("source") == "project" && first.at("state") == "untrusted"));
    CHECK(!json::text(first, "description").empty());
    CHECK(json_from(stage, {kind, "--json", "--trust-project"}).at(0).at("state") == "ok");
  }
  const Result refused = stage.exec({"/review"});
  CHECK_THAT(refused, Exits(2));
  CHECK_THAT(refused.err, Contains("not trusted") && Contains("there is no command 'review'"));
  CHECK_THAT(stage.exec({"--agent", "auditor", "go"}), Exits(2));
  CHECK_THAT(stage.exec({"--allow", "lint_check", "go"}), Exits(2));
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().system, !Contains("release-notes"));
  REQUIRE_THAT(stage.shell("zero trust && mkdir ../other && zero exec -C ../other --project . go"), Exits(0));
  CHECK_THAT(stage.model.last_seen().system, Contains("release-notes (the project's)"));
}

TEST_CASE("a shadowed name and an idle key are reported", "[extension]") {
  const Stage stage({says("ok")});
  stage.write(stage.home / ".config/zero/commands/hi.md", "The user's.");
  stage.write(".zero/commands/hi.md", "---\nagnet: x\n---\nThe project's.");
  stage.exec({"/hi"});
  CHECK(stage.model.last_seen().user == Strings{"The user's."});
  for (const Strings& words :
       {Strings{"exec", "--trust-project", "/hi"}, Strings{"commands", "--trust-project"}}) {
    CHECK_THAT(stage.zero(words).err,
               Contains(concat("shadows ", stage.home, "/.config/zero/commands/hi.md")) &&
                   Contains("'agnet' has no effect; did you mean 'agent'?"));
  }
  CHECK(stage.model.last_seen().user == Strings{"The project's."});
}

TEST_CASE("a path is no command, and neither is what is piped in", "[extension]") {
  const Stage stage({says("ok")});
  for (const char* prompt : {"/etc is large", "/no/such/file is gone", "/ is full"}) {
    REQUIRE_THAT(stage.exec({prompt}), Exits(0));
    CHECK(stage.model.last_seen().user == Strings{prompt});
  }
  CHECK_THAT(stage.exec({}, "/review"), Exits(0));
}

TEST_CASE("a plugin is added from a directory or from git, and stops runs once it changes", "[extension]") {
  const Stage stage({says("ok")});
  REQUIRE_THAT(stage.shell(concat("cp -r '", go_samples, "/plugins/lint/.' .")), Exits(0));
  commit_all(stage);
  REQUIRE_THAT(stage.shell("git tag v1"), Exits(0));
  const std::string url = concat("file://", stage.work, "#v1");
  CHECK_THAT(stage.zero({"plugins", "add", url, "--hash", "sha256:0"}), Exits(1));
  CHECK(json_from(stage, {"plugins", "--json"}).empty());
  const std::string hash = json_from(stage, {"plugins", "add", url, "--json"}).at("hash");
  CHECK_THAT(stage.zero({"plugins", "info", "lint"}).out, Contains(hash) && Contains(url) && Contains("MIT"));
  CHECK_THAT(stage.zero({"plugins", "add", "."}), Exits(2));
  CHECK_THAT(stage.exec({"/tidy"}), Exits(0));

  stage.write(stage.home / ".config/zero/plugins/lint/bin/check", "changed");
  const Result stopped = stage.exec({"go"});
  CHECK_THAT(stopped, Exits(3));
  CHECK_THAT(stopped.err, Contains("has changed since it was pinned"));
  CHECK_THAT(stage.zero({"plugins"}), Exits(3));
  CHECK_THAT(stage.zero({"plugins", "add", ".", "--force", "--hash", hash}), Exits(0));
  CHECK_THAT(stage.exec({"go"}), Exits(0));
  CHECK_THAT(stage.zero({"plugins", "remove", "lint"}), Exits(0));
  CHECK(json_from(stage, {"plugins", "--json"}).empty());
}

TEST_CASE("a skill is pinned too, but not by the Go program's lock file", "[extension]") {
  const Stage stage({calls_deferred("skill", {{"name", "release-notes"}}), says("ok")});
  const Path installed = stage.home / ".local/share/zero/skills";
  REQUIRE_THAT(stage.zero({"skills", "add", go_samples + "/skills/release-notes"}), Exits(0));
  stage.write(installed / "release-notes/template.txt", "changed");
  CHECK_THAT(stage.exec({"go"}).err, Contains("has changed"));
  CHECK_THAT(stage.model.last_seen().results.at(0), StartsWith("Error"));
  stage.write(installed / "skills.lock",
              R"({"release-notes": {"source": "there", "hash": "sha256:0", "version": 2}})");
  CHECK_THAT(stage.zero({"skills"}).err, Contains("newer zero"));
  stage.write(installed / "skills.lock", R"({"release-notes": {"source": "there", "hash": "sha256:0"}})");
  const Json info = json_from(stage, {"skills", "info", "release-notes", "--json"});
  CHECK((info.at("state") == "ok" && info.at("origin") == "there"));
  CHECK_THAT(stage.zero({"skills", "rm", "release-notes"}), Exits(0));
  CHECK(!stage.exists(installed / "release-notes"));
}

TEST_CASE("a skill with a read-only directory is removed whole", "[extension]") {
  const Scratch scratch;
  if (!can_test(scratch.shell("unshare -U true").status == 0, "user namespaces")) return;
  const Path installed = scratch.home / ".local/share/zero/skills";
  scratch.write(installed / "a/SKILL.md", "Text.");
  scratch.write(installed / "a/notes/file", "");
  // In a namespace with no mapping, even root is held to a directory's mode.
  REQUIRE_THAT(scratch.shell("chmod 555 ~/.local/share/zero/skills/a/notes; unshare -U zero skills rm a"),
               Exits(0));
  CHECK(!scratch.exists(installed / "a"));
  CHECK(!scratch.exists(installed / ".staged"));
}

TEST_CASE("a faulty plugin is not added", "[extension]") {
  const auto [fields, fault] = GENERATE(table<std::string, std::string>({
      {R"("schemaVersion": 2, "id": "p")", "schemaVersion is 2"},
      {R"("schemaVersion": 1, "id": "../p")", "its id must be"},
      {R"("schemaVersion": 1, "id": "p", "tools": [{"name": "t"}])", "tools[0]: it has no command"},
      {R"("schemaVersion": 1, "id": "p", "skills": [{"name": "s", "path": "../s"}])", "plugin's directory"},
      {R"("schemaVersion": 1, "id": "p", "hooks": [{"name": "h", "event": "never", "command": "true"}])",
       "no event"},
      {R"("schemaVersion": 1, "id": "p")", "is a link"},
  }));
  const Scratch scratch;
  scratch.write("p/plugin.json", "{" + fields + "}");
  scratch.write("outside", "");
  std::filesystem::create_symlink("../outside", scratch.work / "p/link");
  const Result result = scratch.zero({"plugins", "add", "p"});
  CHECK(result.status != 0);
  CHECK_THAT(result.err, Contains(fault));
  CHECK(!scratch.exists(scratch.home / ".config/zero/plugins/p"));
}

TEST_CASE("a specialist is created, shown, edited and deleted", "[extension]") {
  Scratch scratch;
  const Strings create{"specialist", "create",        "worker", "--extends",          "worker", "--prompt",
                       "Be brief.",  "--model",       "m",      "--reasoning-effort", "low",    "--tools",
                       "grep,glob",  "--description", "a: b"};
  REQUIRE_THAT(scratch.zero(create), Exits(0));
  CHECK_THAT(scratch.zero(create), Exits(2));
  const Json shown = json_from(scratch, {"specialist", "show", "worker", "--json"});
  CHECK((shown.at("description") == "a: b" && shown.at("model") == "m" &&
         shown.at("reasoningEffort") == "low"));
  CHECK(shown.at("tools") == Json::array({"grep", "glob"}));
  CHECK_THAT(json::text(shown, "body"), StartsWith("You do one") && EndsWith("Be brief."));
  CHECK_THAT(scratch.zero({"specialist"}).err, Contains("shadows the built-in one"));
  CHECK_THAT(scratch.shell("grep -q brief \"$(zero specialist path worker)\""), Exits(0));

  scratch.environment.set("EDITOR", "sed -i s/low/loud/");
  CHECK_THAT(scratch.zero({"specialist", "edit", "worker"}).err, Contains("reasoningEffort must be"));
  CHECK_THAT(scratch.zero({"specialist", "list"}), Exits(3));
  CHECK_THAT(scratch.zero({"specialist", "delete", "worker"}), Exits(0));
  CHECK_THAT(scratch.zero({"specialist", "delete", "worker"}).err, Contains("built in"));
  CHECK_THAT(scratch.zero({"specialist", "create", "a", "--extends", "nobody"}), Exits(2));
  CHECK_THAT(scratch.zero({"specialist", "create", "a", "--project", "--prompt", "p", "--tools", "grap"}).err,
             Contains("did you mean 'grep'") && Contains("zero trust"));
  scratch.write(".zero/specialists/a.md", "---\nextends: b\n---\n");
  scratch.write(".zero/specialists/b.md", "---\nextends: a\n---\n");
  CHECK_THAT(scratch.zero({"specialist", "show", "a"}).err, Contains("circle"));
}

TEST_CASE("a specialist has the description and the level of the one that it extends", "[extension]") {
  const Scratch scratch;
  const Path directory = scratch.home / ".config/zero/specialists";
  scratch.write(directory / "base.md", "---\ndescription: Finds things\nautonomy: read\n---\nLook.");
  scratch.write(directory / "middle.md", "---\nextends: base\n---\n");
  scratch.write(directory / "top.md", "---\nextends: middle\n---\n");
  const Json shown = json_from(scratch, {"specialist", "show", "top", "--json"});
  CHECK(shown.at("description") == "Finds things");
  CHECK(shown.at("autonomy") == "read");

  const auto warnings_at = [&](const std::string& level) {
    return scratch.zero({"exec", "--list-tools", "--agent", "top", "--auto", level}).err;
  };
  CHECK_THAT(warnings_at("low"), Contains("the specialist top stays at the level read"));
  CHECK_THAT(warnings_at("read"), !Contains("stays at"));
}

}  // namespace
}  // namespace zero::test
