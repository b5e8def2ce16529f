#include <fcntl.h>
#include <sys/fanotify.h>
#include <csignal>
#include <list>
#include <nlohmann/json.hpp>
#include "os/file.hpp"
#include "os/wait.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"
#include "undo/state.hpp"

namespace zero::test {
namespace {

Json call_of(const std::string& tool, Json arguments) {
  return {{"name", tool}, {"arguments", std::move(arguments)}};
}

Json command_call(const std::string& script) {
  return call_of("bash", {{"command", script}});
}

Json edit_call(const std::string& path, const std::string& from, const std::string& to) {
  return call_of("edit_file", {{"path", path}, {"old_string", from}, {"new_string", to}});
}

/// A workspace that replayed agents and a user share.
class SharedWorkspace : public Scratch {
 public:
  /// The agent makes each call in a turn of its own.
  os::Program agent(const std::string& id, const std::vector<Json>& calls) const {
    std::string turns;
    for (const Json& call : calls) turns += json::dump({{"toolCalls", Json::array({call})}}) + "\n";
    write(root / id, turns + "{\"text\": \"done\"}\n");
    return command({"zero", "exec", "-n", "--auto", "low", "-o", "stream-json", "--init-session-id", id,
                    "--replay", root / id, "work"});
  }

  /// Shell text that says it has been reached, and waits to be let through. Git ignores both marks.
  static std::string gate(const std::string& name) {
    return concat("touch .cache/at-", name, "; until [ -e .cache/open ]; do sleep 0.02; done; ");
  }
  void await_gate(const std::string& name) const {
    await_change(work / ".cache", [&] { return exists(".cache/at-" + name); });
  }
  void prepare_gates() const { write(".cache/.gitignore", "*\n"); }
  void open_gates() const { write(".cache/open", ""); }

  Result rewind(const std::string& id, Strings flags = {}) const {
    flags.insert(flags.begin(), {"sessions", "rewind", id});
    return zero(flags);
  }
  void append(const Path& path, std::string_view text) const {
    os::write_all(
        os::Fd(open((work / path).c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, DEFFILEMODE)).get(),
        text, "a file");
  }
};

TEST_CASE_METHOD(SharedWorkspace, "runs that edit one file at once all have their edits applied",
                 "[sessions][racing]") {
  constexpr int agents = 6;
  constexpr int edits = 8;
  std::string lines;
  std::vector<std::vector<Json>> calls(agents, {call_of("read_file", {{"path", "shared"}})});
  for (int i = 0; i < agents * edits; ++i) {
    lines += concat("<", i, "> old\n");
    calls[i % agents].push_back(
        i / agents % 2 == 0
            ? edit_call("shared", concat("<", i, "> old"), concat("<", i, "> new"))
            : call_of("apply_patch", {{"patch", concat("*** Begin Patch\n*** Update File: shared\n-<", i,
                                                       "> old\n+<", i, "> new\n*** End Patch\n")}}));
  }
  write("shared", lines);
  std::list<Background> runs;
  for (int i = 0; i < agents; ++i) runs.emplace_back(agent(concat("s", i), calls[i]));
  for (Background& run : runs) CHECK_THAT(run.await_end(), Exits(0));
  CHECK(read("shared") == replace_all(lines, "old", "new"));
  CHECK(os::list_directory(work).size() == 1);

  CHECK_THAT(zero({"sessions", "diff", "s1"}).out,
             Contains("+<1> new") && Contains("+<7> new") && !Contains("+<2>"));
  for (int i = 0; i < agents; ++i) CHECK_THAT(rewind(concat("s", i)), Exits(0));
  CHECK(read("shared") == lines);
}

TEST_CASE_METHOD(SharedWorkspace, "rewind last does not undo the run of another workspace by surprise",
                 "[undo]") {
  const Json create = call_of("write_file", {{"path", "v.txt"}, {"content", "v"}});
  REQUIRE_THAT(Background(agent("own", {create})).await_end(), Exits(0));
  write(root / "other/README", "");
  REQUIRE_THAT(zero({"exec", "-n", "--auto", "low", "-C", root / "other", "--init-session-id", "strange",
                     "--replay", root / "own", "work"}),
               Exits(0));
  const Result refused = rewind("last");
  CHECK_THAT(refused, Exits(2));
  CHECK_THAT(refused.err, Contains("strange, ran in") && Contains("is own;"));
  CHECK(exists(root / "other/v.txt"));
  CHECK_THAT(rewind("strange").out, Contains(concat("removed 1 in ", root / "other")));
  CHECK(exists("v.txt"));
}

TEST_CASE_METHOD(SharedWorkspace, "a rewind leaves what other runs made while its command ran",
                 "[sessions][racing]") {
  if (!have_program("git")) return;
  const auto [script, is_clear] = GENERATE(table<std::string, bool>({
      {"mkdir -p out; echo ID >out/ID", true},
      {"sh emit out/ID", true},
      {"sh emit out/$(echo ID)", false},
  }));
  INFO(script);
  write("emit", "mkdir -p out; echo made >$1");
  prepare_gates();
  if (GENERATE(false, true)) commit_all(*this);
  const Strings ids{"a", "b", "c"};
  std::list<Background> runs;
  for (const std::string& id : ids) {
    // All three write while all three commands run.
    const std::string others_have_written =
        "; until [ -e out/a -a -e out/b -a -e out/c ]; do sleep 0.02; done";
    runs.emplace_back(
        agent(id, {command_call(gate(id) + replace_all(script, "ID", id) + others_have_written)}));
    await_gate(id);
  }
  open_gates();
  for (Background& run : runs) REQUIRE_THAT(run.await_end(), Exits(0));
  REQUIRE_THAT(zero({"sessions", "rm", "c"}), Exits(0));

  const Result result = rewind("a");
  CHECK(exists("out/b"));
  CHECK(exists("out/c"));
  CHECK(exists("out/a") == (result.status != 0));
  if (is_clear) CHECK_THAT(result, Exits(0));
  if (result.status != 0) CHECK_THAT(result.err, Contains("out/a cannot be rewound: someone else may have"));
  CHECK(os::list_directory(home / ".local/share/zero/undo/activity").empty());
}

TEST_CASE_METHOD(SharedWorkspace, "a rewind leaves what another run's file tool wrote during a build",
                 "[sessions][racing]") {
  write("source", "old\n");
  write("build.sh", "echo built >product");
  prepare_gates();
  Background builder(agent("builder", {command_call(gate("build") + "sh build.sh")}));
  await_gate("build");
  REQUIRE_THAT(run_to_end(agent("editor", {edit_call("source", "old", "new"),
                                           call_of("write_file", {{"path", "added"}, {"content", "x"}})})),
               Exits(0));
  open_gates();
  REQUIRE_THAT(builder.await_end(), Exits(0));
  CHECK_THAT(zero({"sessions", "diff", "builder"}).out, Contains("+built") && !Contains("source"));
  CHECK_THAT(rewind("builder", GENERATE(Strings{}, Strings{"--force"})), Exits(0));
  CHECK(!exists("product"));
  CHECK(read("source") + read("added") == "new\nx");
}

TEST_CASE_METHOD(SharedWorkspace, "a rewind leaves what the user did while a command ran",
                 "[sessions][racing]") {
  for (const char* name : {"edited", "removed"}) write(name, "old\n");
  prepare_gates();
  Background run(agent("s", {command_call(gate("s") + "echo x >made")}));
  await_gate("s");
  REQUIRE_THAT(shell("echo mine >edited; echo mine >added; rm removed"), Exits(0));
  open_gates();
  REQUIRE_THAT(run.await_end(), Exits(0));
  const Result result = rewind("s");
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("added is left alone"));
  CHECK(read("edited") + read("added") == "mine\nmine\n");
  CHECK(!exists("removed"));
  CHECK(!exists("made"));
}

TEST_CASE_METHOD(SharedWorkspace, "a rewind leaves what is known to be written by others during a build",
                 "[sessions][racing]") {
  for (const char* name : {"edited", "saved", "server.log"}) write(name, "old\n");
  write("build.sh", "echo built >product");
  prepare_gates();
  Background run(agent("s", {command_call(gate("s") + "sh build.sh")}));
  os::Fd log;
  Strings kept;
  await_gate("s");
  SECTION("a log that is still open") {
    log = os::Fd(open((work / "server.log").c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
    REQUIRE(log);
    os::write_all(log.get(), "mine\n", "the log");
    kept = {"server.log"};
  }
  SECTION("any file, for root") {
    if (!can_test(static_cast<bool>(os::Fd(fanotify_init(FAN_CLOEXEC, O_RDONLY))), "fanotify")) return;
    REQUIRE_THAT(shell("echo mine >edited; echo mine >added; sed -i s/old/mine/ saved"), Exits(0));
    kept = {"edited", "added", "saved"};
  }
  open_gates();
  REQUIRE_THAT(run.await_end(), Exits(0));
  CHECK_THAT(rewind("s"), Exits(0));
  for (const std::string& name : kept) CHECK(read(name) == "mine\n");
  CHECK(!exists("product"));
}

TEST_CASE_METHOD(SharedWorkspace, "a rewind tells who removed, renamed or replaced a file during a build",
                 "[sessions][racing]") {
  for (const char* name :
       {"saved", "deleted", "old", "tree/leaf", "fixed", "cleaned", "from", "out/deep/file"})
    write(name, "old\n");
  write("build.sh", "sed -i s/old/new/ fixed; rm cleaned; mv from to; ln to linked; mv out/ moved");
  prepare_gates();
  os::sleep_for(undo::file_clock_lag);  // a younger file could pass for one that the command made
  Background run(agent("s", {command_call(gate("s") + "sh build.sh")}));
  await_gate("s");
  REQUIRE_THAT(shell("sed -i s/old/mine/ saved; rm deleted; mv old renamed; mv tree branch"), Exits(0));
  open_gates();
  REQUIRE_THAT(run.await_end(), Exits(0));
  CHECK_THAT(rewind("s"), Exits(0));
  CHECK(shell("find * ! -name build.sh | sort | xargs").out ==
        "branch branch/leaf cleaned fixed from out out/deep out/deep/file renamed saved\n");
  CHECK(read("saved") + read("fixed") == "mine\nold\n");
}

TEST_CASE_METHOD(SharedWorkspace, "an ignored log that has grown since doesn't hold up a rewind",
                 "[sessions][racing]") {
  write(".gitignore", "*.log\n");
  REQUIRE_THAT(run_to_end(agent("s", {command_call("echo run >>app.log; touch made")})), Exits(0));
  append("app.log", "later\n");
  CHECK_THAT(rewind("s"), Exits(1));
  CHECK(read("app.log") == "run\nlater\n");
  CHECK(!exists("made"));
}

TEST_CASE("a rewind leaves what the user did between two commands, even in their file",
          "[sessions][racing]") {
  const Scratch* user = nullptr;
  const Stage stage({runs("env sed -i s/first/FIRST/ file"), decides([&](const Seen&) {
                       user->write("file", replace_all(user->read("file"), "middle", "mine"));
                       std::filesystem::remove(user->work / "removed");
                       return Turn{.calls = {{"bash", R"({"command": "env sed -i s/last/LAST/ file"})"}}};
                     }),
                     says("done")});
  user = &stage;
  stage.write("file", "first\nmiddle\nlast\n");
  stage.write("removed", "");
  REQUIRE_THAT(stage.exec({"--auto", "low", "work"}), Exits(0));
  REQUIRE(stage.read("file") == "FIRST\nmine\nLAST\n");
  CHECK_THAT(stage.zero({"sessions", "diff", "last"}).out, Contains("+FIRST\n mine\n"));
  const Json report = json_from(stage, {"sessions", "rewind", "last", "--json"});
  CHECK(stage.read("file") == "first\nmine\nlast\n");
  CHECK(!stage.exists("removed"));
  REQUIRE_THAT(stage.zero({"sessions", "rewind", "last", "--sequence", report["undoSequence"].dump()}),
               Exits(0));
  CHECK(stage.read("file") == "FIRST\nmine\nLAST\n");
}

TEST_CASE("a user's edit is not taken back with one that a specialist or a command then made",
          "[sessions][racing]") {
  const std::string opening = GENERATE("Task", "exec_command");
  const Scratch* user = nullptr;
  const Stage stage(
      {calls(opening, opening == "Task" ? R"({"prompt": "piece"})" : R"({"cmd": "cat", "yield_time_ms": 1})"),
       decides([&](const Seen&) {
         // File times move in ticks.
         user->write("../clock", "x");
         do user->write("file", "old\n\nmine\n");
         while (last_write_time(user->work / "file") <= last_write_time(user->root / "clock"));
         return Turn{.calls = {{"bash", R"({"command": "sed -i s/old/new/ file"})"}}};
       }),
       says("done")});
  user = &stage;
  stage.write("file", "old\n");
  REQUIRE_THAT(stage.exec({"--auto", "low", "--init-session-id", "s", "work"}), Exits(0));
  REQUIRE(stage.read("file") == "new\n\nmine\n");
  CHECK_THAT(stage.zero({"sessions", "rewind", "s"}), Exits(1));
  CHECK(stage.read("file") == "new\n\nmine\n");
}

/// Agents and a user who each leave marks of their own, in one shared file and in others.
class Race : public SharedWorkspace {
 public:
  explicit Race(unsigned seed) : dice_(seed) {
    for (const std::string& id : ids_) {
      for (int step = 0; step < steps; ++step) slots_ += concat("slot ", id, step, "\n--\n");
      write(id + ".log", "");
    }
    write("shared", slots_);
    write(".gitignore", "*.log\n");
    if (dice_.one_in(2)) commit_all(*this);
  }

  void run() {
    std::map<std::string, Background> runs;
    for (const std::string& id : ids_) {
      std::vector<Json> calls(steps);
      for (int step = 0; step < steps; ++step) calls[step] = marking_call(id, step);
      runs.try_emplace(id, agent(id, calls));
    }
    // The user acts, and runs are killed, as calls start.
    std::map<std::string, int> calls_left;
    for (const std::string& id : ids_) calls_left[id] = steps;
    while (!calls_left.empty()) {
      const auto next = std::next(calls_left.begin(), static_cast<ptrdiff_t>(dice_.below(calls_left.size())));
      runs.at(next->first).await_line(R"("type":"tool_call")");
      const bool kills = dice_.one_in(12);
      if (kills) runs.at(next->first).signal(SIGKILL);
      if (kills || --next->second == 0) calls_left.erase(next);
      const std::string mark = marks_["user"].emplace_back(concat("<user ", marks_["user"].size(), ">"));
      append(dice_.pick(Strings{"shared", "shared", "notes", "notes.log"}), mark + "\n");
    }
    for (auto& [id, run] : runs) {
      const std::string printed = run.await_end().out;
      int step = 0;
      for (const Json& result : json_lines(printed.substr(0, printed.rfind('\n') + 1), "tool_result")) {
        INFO(json::dump(result));
        REQUIRE(result["status"] == "ok");
        marks_[id].push_back(mark_of(id, step++));
      }
    }
    check_marks();
  }

  void rewind_each() {
    for (Strings left = ids_; !left.empty();) {
      std::swap(left[dice_.below(left.size())], left.back());
      const std::string id = left.back();
      left.pop_back();
      INFO("rewinding " << id);
      REQUIRE_THAT(rewind(id), Exits(0));
      marks_.erase(id);
      check_marks();
      REQUIRE_THAT(all_text(), !Contains("<" + id));
    }
    CHECK_THAT(read("shared"), StartsWith(slots_));
    CHECK_THAT(zero({"sessions", "check"}), Exits(0));
  }

 private:
  static constexpr int steps = 6;

  static std::string mark_of(const std::string& id, int step) { return concat("<", id, " ", step, ">"); }

  Json marking_call(const std::string& id, int step) {
    const std::string mark = mark_of(id, step);
    const std::string slot = concat("slot ", id, step);
    const std::string own_file = concat("out/", id, step);
    return dice_.pick(std::vector{
        edit_call("shared", slot, mark),
        call_of("apply_patch",
                {{"patch", concat("*** Begin Patch\n*** Update File: shared\n-", slot, "\n+", mark,
                                  "\n*** Add File: ", own_file, "\n+<", id, ">\n*** End Patch\n")}}),
        call_of("write_file", {{"path", own_file}, {"content", mark}}),
        command_call(concat("mkdir -p out; echo '", mark, "' >", own_file)),
        command_call(concat("sleep 0.02; echo '", mark, "' >>", id, ".log"))});
  }

  /// What a killed write had staged is not a file of anyone's.
  std::string all_text() const {
    return shell("grep -rh --exclude-dir=.git --exclude='.zero-staged-*' '<' .").out;
  }

  void check_marks() const {
    const std::string text = all_text();
    for (const auto& [owner, marks] : marks_) {
      for (const std::string& mark : marks) REQUIRE_THAT(text, Contains(mark));
    }
  }

  Dice dice_;
  const Strings ids_{"ann", "bob", "cid", "dee"};
  std::string slots_;
  std::map<std::string, Strings> marks_;  ///< those that were acknowledged, by who made them
};

TEST_CASE("racing agents, a user and kills lose nothing, and each rewind takes back only its run",
          "[sessions][racing]") {
  if (!have_program("git")) return;
  const unsigned seed = GENERATE(range(1U, 11U));
  INFO("seed " << seed);
  Race race(seed);
  race.run();
  race.rewind_each();
}

}  // namespace
}  // namespace zero::test
