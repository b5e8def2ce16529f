#include <algorithm>
#include <nlohmann/json.hpp>
#include "session/history.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"
#include "support/paths.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"
#include "usage/ledger.hpp"

namespace zero::test {
namespace {

/// Picks up where the conversation stands, so it serves a resumed run too.
Step three_steps() {
  return decides([](const Seen& seen) -> Turn {
    if (seen.results.empty())
      return {.calls = {{"write_file", R"({"path": "sub/new", "content": "new"})"},
                        {"bash", R"({"command": "echo x >>count"})"}},
              .reasoning = "plan"};
    if (seen.results.size() == 2)
      return {.calls = {{"edit_file", R"({"path": "file", "old_string": "old", "new_string": "edited"})"}}};
    return {"done"};
  });
}

size_t lines_in(std::string_view text) {
  return std::ranges::count(text, '\n');
}

TEST_CASE("a log cut at any byte keeps every whole record, and resumes in each API", "[sessions]") {
  Stage stage({three_steps()});
  stage.write("file", "old");
  REQUIRE_THAT(stage.exec({"--init-session-id", "s", "--auto", "low", "work"}), Exits(0));
  const Path directory = session_directory(stage, "s");
  const std::string whole = stage.read(directory / "events.jsonl");
  size_t messages_at_line_end = 0;
  for (size_t size = 0; size <= whole.size(); ++size) {
    INFO("cut at byte " << size);
    const std::string kept = whole.substr(0, size);
    if (sanitized && !kept.ends_with('\n') && whole[size] != '\n') continue;
    stage.write(directory / "events.jsonl", kept);
    const session::History history = session::read_history(directory);
    if (kept.ends_with('\n')) messages_at_line_end = history.messages.size();
    REQUIRE(history.damage.empty());
    REQUIRE(history.last_sequence == static_cast<int64_t>(lines_in(kept)));
    REQUIRE(history.messages.size() == messages_at_line_end);
    REQUIRE(os::AppendLog(directory / "events.jsonl").size() == kept.rfind('\n') + 1);
    // So every cut in a line reads as this one does.
    if (size < whole.size() && whole[size] != '\n') continue;
    for (const Api api : all_apis) {
      stage.write(directory / "events.jsonl", kept);
      stage.model.offer_to(stage.environment, api);
      const size_t sent = stage.model.request_count();
      stage.exec({"--resume", "s", "--max-turns", "1", "--enabled-tools", "read_file", "go on"});
      REQUIRE(stage.model.request_count() > sent);
      for (size_t i = sent; i < stage.model.request_count(); ++i) REQUIRE(stage.model.seen(i).fault.empty());
      REQUIRE(records_of(stage, "s").at(lines_in(kept))["type"] == "run_start");
    }
  }
}

TEST_CASE("a ledger cut at any byte keeps every whole entry, and takes more", "[usage]") {
  const Scratch scratch;
  install_sample(scratch, "sessions-v1");
  const Path data = scratch.home / ".local/share/zero";
  const usage::Ledger ledger(data);
  const std::string month = ledger.months().at(0);
  const Path file = data / "usage" / (month + ".jsonl");
  const std::string whole = scratch.read(file);
  for (size_t size = 0; size <= whole.size(); ++size) {
    scratch.write(file, whole.substr(0, size));
    ledger.append({{.request = "next", .at = month + "-01T00:00:00.000000Z"}});
    Strings requests;
    Strings damage;
    ledger.read(
        month, 0, [&](const usage::LedgerEntry& entry) { requests.push_back(entry.request); }, damage);
    REQUIRE(damage.empty());
    REQUIRE(requests.size() == lines_in(whole.substr(0, size)) + 1);
    REQUIRE(requests.back() == "next");
  }
}

TEST_CASE("the log is synced before a command, unless that can only read", "[sessions]") {
  if (!have_program("strace")) return;
  const auto syncs_with = [](const std::string& command, const std::string& options, bool has_hook = false) {
    Stage stage({runs(command), says("done")});
    if (has_hook) {
      stage.write(stage.root / "home/.config/zero/hooks.json",
                  R"({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}})");
    }
    REQUIRE_THAT(stage.run(split(concat("strace -y -o ", stage.root / "trace",
                                        " -e trace=fdatasync zero exec -n work ", options),
                                 " ")),
                 Exits(0));
    return std::ranges::count_if(split(stage.read(stage.root / "trace"), "\n"),
                                 [](const std::string& line) { return contains(line, "events.jsonl"); });
  };
  const auto fewest = syncs_with("ls | head", "--auto low");
  CHECK(syncs_with("touch $TMPDIR/a", "") == fewest);
  CHECK(syncs_with("touch $TMPDIR/a", "--allow-net example.test") == fewest + 1);
  CHECK(syncs_with("touch $TMPDIR/a", "--auto low") > fewest);
  CHECK(syncs_with("ls | head", "--auto low", true) > syncs_with("ls | head", "", true));
}

TEST_CASE("a run killed at any of 200 seeded system calls loses nothing that it acknowledged", "[sessions]") {
  if (!have_program("strace") || !have_program("git")) return;
  Stage stage({three_steps()});
  stage.configure(priced_config());
  stage.write("file", "old");
  commit_all(stage);
  const std::string before = tree_of(stage);
  const auto traced = [&](const std::string& id, const std::string& option) {
    return stage.run({"strace", "-o", stage.root / "trace", "-e", option, "zero", "exec", "-n", "--auto",
                      "low", "-o", "stream-json", "--init-session-id", id, "work"});
  };
  REQUIRE_THAT(
      traced("whole", "trace=write,sendto,fsync,fdatasync,renameat,ftruncate,mkdirat,unlinkat,wait4"),
      Exits(0));
  REQUIRE_THAT(stage.zero({"sessions", "rewind", "whole"}), Exits(0));
  Strings points;
  std::map<std::string, int> counts;
  for (const std::string& line : split(stage.read(stage.root / "trace"), "\n")) {
    const std::string call(cut(line, '(').first);
    if (!contains(call, " ")) points.push_back(concat("inject=", call, ":signal=KILL:when=", ++counts[call]));
  }

  Dice dice(4);
  for (int kills = 0; kills < (sanitized ? 20 : 200);) {
    const std::string id = concat("s", stage.model.request_count(), "-", kills, "-", dice.below(1'000'000));
    const std::string point = dice.pick(points);
    INFO(point);
    stage.model.offer_to(stage.environment, dice.pick(all_apis));
    const Result killed = traced(id, point);
    if (killed.status != 0) ++kills;
    const std::string printed = killed.out.substr(0, killed.out.rfind('\n') + 1);
    if (!contains(printed, "tool_call") &&
        session::read_history(session_directory(stage, id)).messages.empty())
      continue;

    const std::string log = stage.read(session_directory(stage, id) / "events.jsonl");
    for (const auto& [shown, stored] : {std::pair("tool_call", "tool_call"),
                                        {"tool_result", "tool_result"},
                                        {"checkpoint", "session_checkpoint"},
                                        {"usage", "provider_usage"}}) {
      REQUIRE(json_lines(log.substr(0, log.rfind('\n') + 1), stored).size() >=
              json_lines(printed, shown).size());
    }
    const Result resumed = stage.exec({"-n", "--resume", id, "--auto", "low"});
    REQUIRE_THAT(resumed, Exits(0));
    REQUIRE(resumed.out == "done\n");
    // The command ran once at most. The kill may have come between its opening the file and writing to it.
    const std::string count = stage.exists("count") ? stage.read("count") : "";
    INFO(count);
    REQUIRE((count.empty() || count == "x\n"));
    REQUIRE_THAT(stage.zero({"sessions", "rewind", id}), Exits(0));
    REQUIRE(tree_of(stage) == before);
  }
  CHECK_THAT(stage.zero({"sessions", "check"}), Exits(0));
  // A run that is killed between reserving and sending is charged for a request that the server never saw.
  const Json total = json_from(stage, {"usage", "--json"})["total"];
  CHECK(total["requests"] >= stage.model.request_count());
  CHECK(total["requests"].get<size_t>() - total["estimatedRequests"].get<size_t>() <=
        stage.model.request_count());
}

TEST_CASE("a full disk stops the run before an unrecorded write", "[sessions]") {
  const Stage stage({decides([](const Seen& seen) {
    return seen.results.empty()
               ? Turn{.calls = {{"edit_file",
                                 R"({"path": "file", "old_string": "old", "new_string": "new"})"}}}
               : Turn{"done"};
  })});
  if (!can_test(stage.shell("unshare -rm true").status == 0, "user namespaces")) return;
  std::map<int, int> statuses;
  for (int kib = 4; kib <= 80; kib += 4) {
    INFO(kib << " KiB");
    const std::string content = "old" + std::string(9000, '.');
    stage.write("file", content);
    const Result result =
        stage.run({"unshare", "-rm", "sh", "-c", concat("mount -t tmpfs -o size=", kib, R"(k none ~ || exit 99
      zero exec -n --auto low work; status=$?
      mount -o remount,size=9m none ~ || exit 99
      zero sessions rewind last >/dev/null 2>&1; exit $status)")});
    ++statuses[result.status];
    if (result.status != 0) CHECK_THAT(result.err, Contains("No space left"));
    CHECK(stage.read("file") == content);
  }
  CHECK(statuses[1] > 3);
  CHECK(statuses[0] > 0);
  CHECK(statuses[0] + statuses[1] == 20);
}

}  // namespace
}  // namespace zero::test
