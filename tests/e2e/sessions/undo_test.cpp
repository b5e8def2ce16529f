#include <sys/stat.h>
#include <csignal>
#include <nlohmann/json.hpp>
#include "base/regex.hpp"
#include "os/file.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

const Strings work_as_s{"-n", "--auto", "low", "--init-session-id", "s", "work"};

Step writes(const std::string& path, const std::string& content) {
  return calls("write_file", json::dump({{"path", path}, {"content", content}, {"overwrite", true}}));
}

Step edits(const std::string& path, const std::string& from, const std::string& to) {
  return calls("edit_file", json::dump({{"path", path}, {"old_string", from}, {"new_string", to}}));
}

Result rewind_s(const Scratch& scratch, Strings flags = {}) {
  flags.insert(flags.begin(), {"sessions", "rewind", "s"});
  return scratch.zero(flags);
}

/// Starts a run, and kills it once it has made the file "done". Gives the file whose time is that of its
/// death.
Path kill_once_done(const Stage& stage) {
  Background run(stage.command({"zero", "exec", "-n", "--auto", "low", "--init-session-id", "s", "work"}));
  await_change(stage.work, [&] { return stage.exists("done"); });
  Path stamp = session_directory(stage, "s") / "snapshot/ended";
  run.signal(SIGKILL);
  await_change(stamp.parent_path(), [&] { return stage.exists(stamp); });
  run.await_end();
  return stamp;
}

TEST_CASE("a rewind restores bytes and modes, removes what was made, and can be undone", "[sessions]") {
  const Stage stage({edits("run.sh", "one", "two"), writes("deep/er/new", "fresh"),
                     edits("run.sh", "two", "three"), says("done")});
  stage.write("run.sh", "echo one\r\n\xFF");
  chmod((stage.work / "run.sh").c_str(), 0750);
  const std::string before = tree_of(stage);
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  const std::string after = tree_of(stage);

  CHECK_THAT(rewind_s(stage, {"--dry-run"}).out,
             Contains("restore run.sh\n") && Contains("remove deep/er/new\n"));
  CHECK(tree_of(stage) == after);
  const Json report = json_from(stage, {"sessions", "rewind", "s", "--json"});
  CHECK(report["filesRestored"] == 1);
  CHECK(report["filesDeleted"] == 1);
  CHECK(tree_of(stage) == before);
  CHECK(stage.zero({"sessions", "diff", "s"}).out.empty());
  REQUIRE_THAT(rewind_s(stage, {"--sequence", report["undoSequence"].dump()}), Exits(0));
  CHECK(tree_of(stage) == after);

  const std::string first_result = records_of(stage, "s", "tool_result")[0]["sequence"].dump();
  CHECK(json_from(stage, {"sessions", "rewind-plan", "s", "--event", "s:" + first_result,
                          "--json"})["lastKeptEventId"] == "s:" + first_result);
  REQUIRE_THAT(rewind_s(stage, {"--sequence", first_result}), Exits(0));
  CHECK(stage.read("run.sh") == "echo two\r\n\xFF");
  CHECK(!stage.exists("deep"));
  REQUIRE_THAT(stage.exec({"--resume", "s", "go on"}), Exits(0));
  CHECK(stage.model.last_seen().results.size() == 1);
}

TEST_CASE("a rewind doesn't overwrite someone else's edit without --force", "[sessions]") {
  const Stage stage(
      {edits("a", "1", "2"), edits("b", "1", "2"), says("done"), edits("a", "2", "3"), says("done")});
  for (const char* name : {"a", "b"}) stage.write(name, "1\n");
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  stage.write("a", "2 and mine\n");
  if (GENERATE(false, true)) REQUIRE_THAT(stage.exec({"--resume", "s", "--auto", "low", "more"}), Exits(0));
  const std::string edited = tree_of(stage);
  for (const Strings& flags : {Strings{}, {"--dry-run"}}) {
    const Result refused = rewind_s(stage, flags);
    CHECK_THAT(refused, Exits(1));
    CHECK_THAT(refused.err, Contains("someone else has changed a;"));
    CHECK(tree_of(stage) == edited);
  }
  const Json report = json_from(stage, {"sessions", "rewind", "s", "--force", "--json"});
  CHECK(stage.read("a") + stage.read("b") == "1\n1\n");
  REQUIRE_THAT(rewind_s(stage, {"--sequence", report["undoSequence"].dump()}), Exits(0));
  CHECK(tree_of(stage) == edited);
}

TEST_CASE("in a git work tree, diff and rewind cover what the shell did", "[sessions]") {
  if (!have_program("git")) return;
  const std::string script = GENERATE(
      as<std::string>{},
      "sed -i s/50/fifty/ long; echo more >>dirty; echo more >>untracked; rm src/a; echo new >'sp ace'; : "
      ">empty",
      "chmod +x src/a; printf 'no end' >long; printf '\\0\\1\\2' >>image; head -c 70000 /dev/urandom "
      ">\"$(printf 'caf\\351\\n')\"",
      "mv src lib; ln -s lib src",
      "rm link src/a; echo text >link; ln -s b src/a; rm long; mkdir -p long/er; echo x >long/er/file",
      "rm -r src; echo file >src; git add -A; git commit -qm all",
      ": >.gitignore; echo changed >forced.log; mkdir locked; echo x >locked/x; chmod 555 locked",
      "echo untracked >>.gitignore; echo changed >untracked");
  INFO(script);
  const Stage stage({edits("dirty", "saved", "edited"), runs(script), writes("last", "x"), says("done")});
  REQUIRE_THAT(stage.shell("mkdir src build; seq 100 >long; echo a >src/a; echo b >src/b; echo saved >dirty; "
                           "printf 'PNG\\0' >image; ln -s long link;"
                           "echo old >forced.log; echo out >build/out"),
               Exits(0));
  stage.write(".gitignore", "build/\n");
  commit_all(stage);
  REQUIRE_THAT(
      stage.shell("echo '*.log' >>.gitignore; echo unsaved >>dirty; echo mine >untracked; cp -a . ../copy"),
      Exits(0));
  const std::string before = tree_of(stage);
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  INFO(stage.model.last_seen().results.at(1));
  const std::string after = tree_of(stage);

  CHECK_THAT(stage.shell(
                 "zero sessions diff s | git -C ../copy apply && diff -r --no-dereference -x .git . ../copy"),
             Exits(0));
  const Json report = json_from(stage, {"sessions", "rewind", "s", "--json"});
  CHECK(tree_of(stage) == before);
  REQUIRE_THAT(rewind_s(stage, {"--sequence", report["undoSequence"].dump()}), Exits(0));
  CHECK(tree_of(stage) == after);
  CHECK(!stage.exists(session_directory(stage, "s") / "snapshot"));
}

TEST_CASE("a rewind covers commands outside git and ignored files, but no dependencies or caches",
          "[sessions]") {
  if (!have_program("git")) return;
  const bool in_git = GENERATE(false, true);
  const Stage stage({runs("sh change"), says("done")});
  stage.write("change",
              "echo new >source; echo new >local.conf; rm data/rows; echo new >data/more; mkdir logs; echo "
              "new >logs/a;"
              "for d in node_modules data/__pycache__ build; do echo new >$d/file; done");
  stage.write("source", "old\n");
  stage.write(".gitignore", "local.conf\ndata/\nlogs/\nnode_modules\nbuild/*\n");
  if (in_git) commit_all(stage);
  const Strings generated{"node_modules/file", "data/__pycache__/file", "build/file"};
  for (const char* name : {"local.conf", "data/rows"}) stage.write(name, "old\n");
  for (const std::string& name : generated) stage.write(name, "old\n");
  const std::string before = tree_of(stage);
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));

  const std::string patch = stage.zero({"sessions", "diff", "s"}).out;
  CHECK_THAT(patch, Contains("+++ b/source"));
  CHECK(contains(patch, "local.conf") == !in_git);
  CHECK(contains(patch, "data/more") == !in_git);
  CHECK_THAT(rewind_s(stage), Exits(0));
  for (const std::string& name : generated) {
    CHECK(stage.read(name) == "new\n");
    stage.write(name, "old\n");
  }
  CHECK(tree_of(stage) == before);
}

TEST_CASE("after a run that committed, a rewind gives the command that restores HEAD", "[sessions]") {
  if (!have_program("git")) return;
  const auto [set_up, script] = GENERATE(table<std::string, std::string>({
      {"true", "git commit -qam one; git commit -q --allow-empty -m two"},
      {"git pack-refs --all", "git checkout -qb topic; git commit -qam one"},
      {"git checkout -q --detach", "git checkout -qb topic; git commit -qam one"},
      {"git update-ref -d HEAD; git read-tree --empty", "git add file; git commit -qm first"},
  }));
  INFO(set_up << "; " << script);
  const Stage stage({runs("echo new >file; " + script), says("done")});
  stage.write("file", "old\n");
  commit_all(stage);
  REQUIRE_THAT(stage.shell(set_up), Exits(0));
  const std::string standing = "git status --porcelain=v2 --branch";
  const std::string before = stage.shell(standing).out;
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  const Result result = rewind_s(stage);
  REQUIRE_THAT(result, Exits(0));
  const std::string_view lead = "To restore it: ";
  REQUIRE_THAT(result.out, Contains(std::string(lead)));
  REQUIRE_THAT(stage.shell("cd /; " + result.out.substr(result.out.find(lead) + lead.size())), Exits(0));
  CHECK(stage.shell(standing).out == before);
  CHECK_THAT(rewind_s(stage).out, !Contains("HEAD"));
}

TEST_CASE("the task survives a rewind, unless a record before it is named", "[sessions]") {
  const Stage stage({writes("file", "x"), says("first way"), says("second way")});
  REQUIRE_THAT(
      stage.exec({"--auto", "low", "--init-session-id", "s", "--system", "Be brief.", "fix the parser"}),
      Exits(0));
  REQUIRE_THAT(stage.zero({"sessions", "rewind", "last"}), Exits(0));
  const auto sent_by = [&](const Strings& arguments) {
    REQUIRE_THAT(stage.exec(arguments), Exits(0));
    CHECK_THAT(stage.model.http().requests().back().body, !Contains("first way") && !Contains("second way"));
    return join(stage.model.last_seen().user, "\n");
  };
  SECTION("with a new prompt") {
    const std::string flag = GENERATE("--continue", "--fork=s");
    CHECK_THAT(sent_by({flag, "try another way"}),
               StartsWith("fix the parser") && Contains("rewound") && EndsWith("try another way"));
    CHECK_THAT(stage.model.last_seen().system, Contains("Be brief."));
  }
  SECTION("with none") {
    CHECK_THAT(sent_by({"--continue"}), StartsWith("fix the parser"));
  }
  SECTION("but not one that an earlier rewind has dropped") {
    REQUIRE_THAT(rewind_s(stage, {"--sequence", "0"}), Exits(0));
    CHECK(sent_by({"--resume", "s", "another task"}) == "another task");
    REQUIRE_THAT(rewind_s(stage), Exits(0));
    CHECK_THAT(sent_by({"--resume", "s", "again"}),
               StartsWith("another task") && !Contains("fix the parser"));
  }
}

TEST_CASE("a rewind takes back what a formatting hook made of an edit", "[sessions]") {
  const Stage stage({edits("file", "old", "new"), says("done")});
  stage.write("file", "old\n");
  stage.write(
      stage.home / ".config/zero/hooks.json",
      R"({"hooks": [{"id": "format", "event": "afterTool", "command": "sed", "args": ["-i", "s/new/NEW/", "file"]}]})");
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  REQUIRE(stage.read("file") == "NEW\n");
  CHECK_THAT(rewind_s(stage), Exits(0));
  CHECK(stage.read("file") == "old\n");
}

TEST_CASE("a rewind takes back what a specialist did, and not what the user did meanwhile", "[sessions]") {
  const bool in_background = GENERATE(false, true);
  const Scratch* user = nullptr;
  const Stage stage({decides([&](const Seen& seen) -> Turn {
    if (seen.user.at(0) == "work" && seen.results.empty())
      return {.calls = {{"Task", json::dump({{"prompt", "piece"}, {"run_in_background", in_background}})}}};
    if (seen.user.at(0) == "work" && in_background && seen.results.size() == 1) {
      const std::string id(Regex("([0-9a-f]{16})").capture(seen.results[0]).value_or(""));
      return {.calls = {{"TaskOutput", json::dump({{"task_id", id}})}}};
    }
    if (!seen.results.empty()) return {"done"};
    user->write("mine", "mine");
    return {.calls = {{"write_file", R"({"path": "written", "content": "x"})"},
                      {"bash", R"({"command": "touch touched"})"}}};
  })});
  user = &stage;
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  REQUIRE(os::list_directory(stage.work).size() == 3);
  CHECK_THAT(rewind_s(stage), Exits(0));
  CHECK(stage.shell("ls").out == "mine\n");
}

TEST_CASE("a replay runs a call whose real result reads like a placeholder, and skips one that has none",
          "[sessions]") {
  const Stage stage({runs("printf 'The run was stopped before this call, so it was not run.' | tee printed"),
                     runs("touch unanswered"), says("done")});
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  const Path log = session_directory(stage, "s") / "events.jsonl";
  const std::string records = stage.read(log);
  stage.write(log, records.substr(0, records.rfind(R"("type":"tool_result")")));
  REQUIRE_THAT(stage.shell("rm printed unanswered"), Exits(0));
  CHECK_THAT(stage.exec({"--auto", "low", "--replay", "s"}), Exits(0));
  CHECK(stage.shell("ls").out == "printed\n");
}

TEST_CASE("snapshots leave the repository alone, run none of its programs and copy no secret", "[sessions]") {
  if (!have_program("git")) return;
  const Stage stage({runs("echo new >file"), says("done")});
  stage.write("file", "old\n");
  stage.write(".gitattributes", "* filter=spy diff=spy\n");
  commit_all(stage);
  stage.write(".env", "DB_PASSWORD=kept-out-of-copies\n");
  REQUIRE_THAT(
      stage.shell(
          R"(ln .env alias; printf '#!/bin/sh\ntouch ~/spy-ran\n' >../spy; chmod +x ../spy; cp ../spy .git/hooks/post-index-change
    for key in filter.spy.clean filter.spy.smudge diff.spy.textconv core.fsmonitor core.pager; do git config $key "$PWD/../spy"; done)"),
      Exits(0));
  const std::string list_repository = "find .git -type f -printf '%p %s %C@\n' | sort";
  const std::string repository = stage.shell(list_repository).out;
  REQUIRE_THAT(stage.exec({"-n", "--auto", "low", "--init-session-id", "s", "--verify", "true", "work"}),
               Exits(0));
  CHECK_THAT(stage.zero({"sessions", "diff", "s"}).out, Contains("-old\n+new\n"));
  REQUIRE_THAT(rewind_s(stage), Exits(0));
  CHECK(stage.read("file") == "old\n");
  CHECK(stage.shell(list_repository).out == repository);
  CHECK(!stage.exists(stage.home / "spy-ran"));
  CHECK_THAT(stage.shell("grep -r kept-out-of-copies ~"), Exits(1));
}

TEST_CASE("diff and rewind say what they can't cover", "[sessions]") {
  SECTION("a snapshot that the log says was not taken") {
    const Stage stage({runs("touch made"), says("done")});
    REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
    const Path log = session_directory(stage, "s") / "events.jsonl";
    stage.write(log, replace_all(stage.read(log), R"("gaps":[])", R"("gaps":["/a has too many files"])"));
    for (const Result& result : {stage.zero({"sessions", "diff", "s"}), rewind_s(stage)}) {
      CHECK_THAT(result, Exits(1));
      CHECK_THAT(result.err, Contains("not covered, since /a has too many files"));
    }
  }
  SECTION("a log with a secret in it, which is not copied") {
    const Stage stage({runs("echo more >>app.log"), says("done")});
    stage.write(".env", "DB_PASSWORD=qzv81xk27wpd5\n");
    stage.write("app.log", "login qzv81xk27wpd5\n");
    REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
    const Result result = rewind_s(stage);
    CHECK_THAT(result, Exits(1));
    CHECK_THAT(result.err, Contains("app.log cannot be rewound"));
    CHECK_THAT(stage.shell("grep -r qzv81xk27wpd5 ~"), Exits(1));
  }
  SECTION("a secret in a patch") {
    Stage stage({edits("settings", "debug", "quiet"), says("done")});
    stage.environment.set("DEPLOY_TOKEN", "qzv81xk27wpd5");
    stage.write("settings", "use qzv81xk27wpd5\ndebug\n");
    REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
    const Result diff = stage.zero({"sessions", "diff", "s"});
    CHECK_THAT(diff, Exits(1));
    CHECK_THAT(diff.out, Contains(" use [REDACTED]\n-debug\n"));
    CHECK_THAT(diff.err, Contains("masked a secret in settings"));
    REQUIRE_THAT(rewind_s(stage), Exits(0));
    CHECK(stage.read("settings") == "use qzv81xk27wpd5\ndebug\n");
  }
  SECTION("a file too large to keep, which is not lost") {
    if (!have_program("git")) return;
    const Stage stage({runs("mv huge moved"), says("done")});
    stage.write("file", "");
    commit_all(stage);
    REQUIRE_THAT(stage.shell("truncate -s 65M huge"), Exits(0));
    REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
    const Result result = rewind_s(stage);
    CHECK_THAT(result, Exits(1));
    CHECK_THAT(result.err, Contains("huge cannot be rewound"));
    CHECK(stage.exists("moved"));
  }
}

TEST_CASE("a killed run's changes are told from what someone did afterwards", "[sessions]") {
  if (!have_program("git")) return;
  const Stage stage({runs("echo theirs >a; touch done; exec sleep 600")});
  for (const char* name : {"a", "b"}) stage.write(name, "old\n");
  commit_all(stage);
  const Path stamp = kill_once_done(stage);
  // File times move in ticks.
  do stage.write("b", "mine\n");
  while (last_write_time(stage.work / "b") <= last_write_time(stamp));

  CHECK_THAT(stage.zero({"sessions", "diff", "s"}).out, Contains("+theirs") && !Contains("+mine"));
  const Result result = rewind_s(stage);
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("b is left alone"));
  CHECK(stage.read("a") + stage.read("b") == "old\nmine\n");
  CHECK(!stage.exists("done"));
}

TEST_CASE("a directory that the user renames after a kill is not taken for the command's work",
          "[sessions]") {
  const Stage stage({runs("touch done; exec env sleep 600")});
  stage.write("src/file", "mine\n");
  const Path stamp = kill_once_done(stage);
  // File times move in ticks.
  do stage.write("../clock", "x");
  while (last_write_time(stage.root / "clock") <= last_write_time(stamp));
  std::filesystem::rename(stage.work / "src", stage.work / "lib");
  CHECK_THAT(rewind_s(stage), Exits(1));
  CHECK(stage.read("lib/file") == "mine\n");
  CHECK(!stage.exists("done"));
}

TEST_CASE("a command belongs to its call, though the snapshot is recorded after that", "[sessions]") {
  if (!have_program("git")) return;
  const Stage stage({runs("echo first >a"), says("done")});
  stage.write("a", "old\n");
  commit_all(stage);
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  const Json call = records_of(stage, "s", "tool_call").at(0)["sequence"];
  REQUIRE(records_of(stage, "s", "session_snapshot").at(0)["sequence"] > call);
  REQUIRE_THAT(rewind_s(stage, {"--sequence", call.dump()}), Exits(0));
  CHECK(stage.read("a") == "first\n");
  REQUIRE_THAT(rewind_s(stage, {"--sequence", call.dump(), "--exclude-target"}), Exits(0));
  CHECK(stage.read("a") == "old\n");
}

TEST_CASE("the diff of a moved directory has renames, and applies", "[sessions]") {
  const Stage stage(
      {runs("mv old 'new one'; echo more >>'new one/changed'; cp 'new one/a' copy"), says("done")});
  for (const char* name : {"old/a", "old/twin", "old/changed"}) stage.write(name, "content\n");
  const std::string before = tree_of(stage);
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  const Result diff = stage.zero({"sessions", "diff", "s"});
  CHECK_THAT(diff.out, Contains("rename to \"new one/twin\"") && !Contains("-content"));
  CHECK_THAT(stage.run({"git", "apply", "--reverse"}, diff.out), Exits(0));
  CHECK(tree_of(stage) == before);
}

TEST_CASE("a run of 0.10 that was killed in a command still has a diff and a rewind", "[sessions]") {
  if (!have_program("git")) return;
  const Scratch scratch;
  REQUIRE_THAT(scratch.shell("umask 022; mkdir src build; echo committed >src/tracked; echo same >src/same; "
                             "echo build >.gitignore; echo out >build/out"),
               Exits(0));
  commit_all(scratch);
  REQUIRE_THAT(scratch.shell("umask 022; echo first >also; echo draft >untracked"), Exits(0));
  const std::string before = tree_of(scratch);
  REQUIRE_THAT(scratch.shell("echo changed >src/tracked; rm untracked; echo new >src/new"), Exits(0));
  install_sample(scratch, "sessions-killed-0.10");

  CHECK_THAT(scratch.zero({"sessions", "diff", "s"}).out,
             Contains("-committed\n+changed\n") && Contains("-draft\n") && Contains("+new\n") &&
                 !Contains("same") && !Contains("also") && !Contains("build"));
  CHECK_THAT(rewind_s(scratch), Exits(0));
  CHECK(tree_of(scratch) == before);
  CHECK(!scratch.exists(session_directory(scratch, "s") / "snapshot"));
}

TEST_CASE("runs that start at once share one first snapshot", "[sessions]") {
  if (!have_program("git")) return;
  const Scratch scratch;
  scratch.write("file", "");
  commit_all(scratch);
  scratch.write("untracked", "draft");
  scratch.write("../turns", R"({"toolCalls": [{"name": "bash", "arguments": {"command": "touch file"}}]})"
                            "\n{\"text\": \"done\"}\n");
  REQUIRE_THAT(scratch.shell("seq 12 | xargs -P12 -I{} zero exec -n --auto low --init-session-id s{} "
                             "--replay ../turns work"),
               Exits(0));
  CHECK(scratch.shell("cat ~/.local/share/zero/undo/*/copies/*").out == "draft");
  for (int i = 1; i <= 12; ++i)
    CHECK(records_of(scratch, concat('s', i), "session_snapshot").at(0)["payload"]["roots"].size() == 1);
}

TEST_CASE("what doesn't fit on the disk is named, and the run goes on", "[sessions]") {
  if (!have_program("git")) return;
  const Stage stage(
      {runs("echo new >small; echo new >large; head -c 3000000 /dev/zero >made"), says("done")});
  if (!can_test(stage.shell("unshare -rm true").status == 0, "user namespaces")) return;
  stage.write("file", "");
  commit_all(stage);
  stage.write("small", "old\n");
  stage.write("large", std::string(1'950'000, 'x'));
  const Result result = stage.run({"unshare", "-rm", "sh", "-c", R"(mount -t tmpfs -o size=2m none ~ &&
      zero exec -n --auto low work && du -sk ~ | cut -f1 >../used && zero sessions rewind last)"});
  CHECK_THAT(result, Exits(1));
  CHECK_THAT(result.err, Contains("large cannot be rewound") && Contains("made cannot be rewound"));
  CHECK(stage.read("small") == "old\n");
  CHECK(parse_count(trim(stage.read("../used"))).value() < 200);
}

TEST_CASE("removing sessions frees what only they needed", "[sessions]") {
  if (!have_program("git")) return;
  const Stage stage({runs("head -c 300000 /dev/zero >large"), says("done")});
  stage.write("file", "");
  commit_all(stage);
  stage.write("untracked", "draft");
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  const std::string count = "find ~/.local/share/zero/undo -type f -size +0 | wc -l";
  CHECK(stage.shell(count).out == "3\n");
  CHECK(stage.shell("cd; rm -r ../work; zero sessions rm s >/dev/null; " + count).out == "0\n");
}

TEST_CASE("a rewind doesn't write through a link that has taken a directory's place", "[sessions]") {
  const Stage stage({edits("src/file", "old", "new"), says("done")});
  stage.write("src/file", "old");
  stage.write("../outside/file", "new");
  REQUIRE_THAT(stage.exec(work_as_s), Exits(0));
  REQUIRE_THAT(stage.shell("rm -r src; ln -s ../outside src"), Exits(0));
  CHECK_THAT(rewind_s(stage, {"--force"}), Exits(1));
  CHECK(stage.read("../outside/file") == "new");
}

}  // namespace
}  // namespace zero::test
