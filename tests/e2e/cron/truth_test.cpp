#include "cron/alarm.hpp"
#include "cron/store.hpp"
#include "e2e/cron/crontab.hpp"
#include "support/background.hpp"
#include "support/gateway_server.hpp"

namespace zero::test {
namespace {

TEST_CASE("a run's warnings are in its record and on stderr", "[cron]") {
  const Strings command = GENERATE(Crontab::tick_words(0), Crontab::tick_words(0, {"job"}),
                                   Strings{"zero", "cron", "trigger", "job"});
  const Crontab tab;
  Json servers{
      {"wiki", {{"url", "http://127.0.0.1:9/"}, {"headers", {{"Authorization", "Bearer ${WIKI_TOKEN}"}}}}}};
  // Together, their warnings are longer than the end of stderr that is kept of a child.
  for (int i = 0; i < 10; ++i) servers[concat("x", i)] = {{"command", "${" + std::string(600, 'X') + "}"}};
  tab.configure(json::dump({{"mcpServers", servers}}));
  tab.add("job", {"--auto", "medium"});
  const Result result = tab.run(command);
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("zero: job job: going on without") && Contains("${WIKI_TOKEN} is not set"));
  const Json warnings = tab.runs("job").at(0).at("warnings");
  CHECK(warnings.size() == servers.size());
  for (const Json& warning : warnings) CHECK(occurrences(result.err, warning.get<std::string>()) == 1);
  CHECK_THAT(tab.cron({"runs", "job"}).out, Contains("warning: going on without"));
}

TEST_CASE("a mistake anywhere in a condition fails the run", "[cron]") {
  const auto [condition, reason] = GENERATE(table<std::string, std::string>({
      {"no-such-program --failed | grep .", "'no-such-program --failed' exited 127"},
      {"no-such-program 2>/dev/null | grep -q .", "exited 127"},
      {"no-such-program 2>&1 | tail -n 5 # the last ones", "exited 127"},
      {"echo a | no-such-program | wc -l", "exited 127"},
      {"! no-such-program | grep -q fine", "exited 127"},
      {"./log | grep .", "exited 126"},
      {"cat no-such.log | grep ERROR", "no-such.log"},
      {"df --no-such-option | grep 99%", "'df --no-such-option' exited 1"},
      {"grep ERROR no-such.log | tail", "exited 2"},
      {"cat log | grep -E '('", "exited 2"},
      {"cat log | sed s/a", "exited 1"},
      {"cd . && { no-such-program | grep -q . ; } && echo news", "exited 127"},
      {"if cat no-such.log |\n  grep -q .; then echo news; else exit 1; fi", "no-such.log"},
      {"[ -n \"$(no-such-program)\" ]", "exited 127"},
      {"test $(cat no-such.log | wc -l) -gt 0", "no-such.log"},
      {"no-such-program >list; test -s list", "exited 127"},
      {"bash -c 'no-such-program | grep .'", "not found"},
      {"[ -n \"`no-such-program`\" ]", "not found"},
      {"set -e; exec 9>lock; cat no-such.log | grep .", "no-such.log"},
      {"cat log | grep 'ERROR", "--if exited 2"},
  }));
  INFO(condition);
  const Crontab tab;
  tab.write("log", "fine\n");
  tab.add("job", {"--if", condition, "--on-failure", "cat >told"});
  const Result result = tab.tick(0);
  CHECK_THAT(result, Exits(1));
  CHECK_THAT(result.err, Contains(reason));
  CHECK_THAT(tab.read("told"), Contains(reason));
  CHECK(tab.statuses("job") == "failed");
  CHECK(tab.model.request_count() == 0);
}

TEST_CASE("a condition that finds nothing is a quiet day", "[cron]") {
  const std::string condition = GENERATE(
      "cat log | grep -q ERROR", "grep ERROR log | grep -v known | grep .", "yes | head -n 3 | grep n",
      "ls *.job 2>/dev/null | grep .", "{ ls *.job | grep .; } 2>/dev/null", "ls *.job",
      "{ echo progress >&2; cat log; } | grep a | grep b", "echo fetching >&2; false | grep .",
      "(trap '' PIPE; yes) | head -n 1 | grep n", "cat log | sh -c 'echo nothing new >&2; exit 1'",
      "no-such-program 2>/dev/null || false", "cat <<END | grep b\na\nEND");
  INFO(condition);
  const Crontab tab;
  tab.write("log", "fine\n");
  tab.add("job", {"--if", condition});
  CHECK(is_quiet(tab.tick(0)));
  CHECK(tab.statuses("job") == "skipped");
}

TEST_CASE("a condition that holds gives the agent what /bin/sh prints for it", "[cron]") {
  const std::string condition =
      GENERATE("yes | head -n 2", "(trap '' PIPE; yes) | grep -q y && echo found", "false; echo $? | cat",
               "x=$(echo 'a | b' | tr a c); cd /; echo \"$x\" `echo d | cat`; pwd",
               "for i in 1 2; do echo $i | cat; done | sort -r",
               "f() { echo $1 | cat; return 3; }; f a || echo $?", "{ echo out; echo err >&2; } 2>&1 | sort",
               "! sh -c 'echo broken >&2; exit 2' 2>&1", "case a in a) echo one | cat;; b) echo two;; esac",
               "exec 3>&1; echo a >&3 | cat", "sh -c 'echo FAIL; echo make: error >&2; exit 2' | tail");
  INFO(condition);
  const Crontab tab;
  tab.add("job", {"--if", condition});
  CHECK_THAT(tab.tick(0), Exits(0));
  CHECK(tab.model.last_seen().user ==
        Strings{concat("do job\n\n<stdin>\n", tab.run({"sh", "-c", condition}).out, "</stdin>")});
}

TEST_CASE("with the state's disk full, --on-failure is called once for each slot", "[cron]") {
  // The disk fills up before the run, before its agent starts, or once that has answered.
  const auto [option, statuses] = GENERATE(table<std::string, std::string>(
      {{"", "ok"}, {"--if 'sh fill'", "interrupted ok"}, {"--then 'sh fill'", "interrupted ok"}}));
  INFO(option);
  const Crontab tab;
  tab.write("fill", "[ -e filled ] || cat /dev/zero >~/ballast 2>/dev/null; touch filled");
  const std::string first = join(Crontab::tick_words(0), " ") + " >/dev/null; echo $? $(wc -l <told)\n";
  const std::string second = join(Crontab::tick_words(1), " ") + " >/dev/null; echo $? $(wc -l <told)\n";
  const Result result =
      tab.run({"unshare", "-rm", "sh", "-c",
               concat("mount -t tmpfs -o size=1m none ~ || exit 99\n",
                      "zero cron add '* * * * *' --name job -p task --on-failure 'cat >>told' ", option,
                      " >/dev/null\n", option.empty() ? "sh fill\n" : "", first, first, second, second,
                      "rm ~/ballast\n", second,
                      "zero cron runs job --json | jq -j '[.runs[].status] | join(\" \")'")});
  CHECK(result.out == "1 1\n1 1\n1 2\n1 2\n0 2\n" + statuses);
  CHECK(occurrences(tab.read("told"), "the run cannot be recorded") == 2);
  CHECK_THAT(result.err, Contains("No space left on device"));
}

TEST_CASE("a job's /command is expanded at each run, with its arguments and its model", "[cron]") {
  const Strings flags = GENERATE(Strings{}, Strings{"--", "--untrusted-input"});
  const Crontab tab;
  const Path file = tab.home / ".config/zero/commands/review.md";
  tab.write(file, "Old text");
  Strings add{"add", "* * * * *", "--name", "job", "-p", "/review the logs", "--if", "echo news"};
  add.insert(add.end(), flags.begin(), flags.end());
  tab.ask(add);
  tab.write(file, "---\nmodel: other\n---\nLook hard at $ARGUMENTS.");
  CHECK_THAT(tab.tick(0), Exits(0));
  CHECK_THAT(tab.model.last_seen().user.at(0), StartsWith("Look hard at the logs.\n\n") && Contains("news"));
  CHECK_THAT(tab.model.all_sent(), Contains(R"("model":"other")"));

  CHECK_THAT(tab.cron({"add", "@daily", "-p", "/reveiw"}).err, Contains("did you mean 'review'"));
  std::filesystem::remove(file);
  CHECK_THAT(tab.tick(1), Exits(2));
  CHECK(tab.statuses("job") == "ok failed");
}

TEST_CASE("a long prompt arrives whole, in no process's arguments, and without /tmp", "[cron]") {
  Crontab tab;
  tab.configure(R"({"models": [{"id": "mock", "contextWindow": 1000000}]})");
  const std::string prompt = concat("/etc/motd says ", std::string(200 * KiB, 'a'), " end");
  tab.write("task.md", prompt);
  tab.ask({"add", "* * * * *", "-f", "task.md", "--if", "echo news", "--", "--deny", "*"});
  tab.environment.set("TMPDIR", tab.root / "gone");
  CHECK_THAT(tab.tick(0), Exits(0));
  CHECK((tab.model.last_seen().user == Strings{prompt + "\n\n<stdin>\nnews\n</stdin>"}));
}

TEST_CASE("a prompt file that is not UTF-8 is refused by its line", "[cron]") {
  const std::string bad = GENERATE(as<std::string>(), "caf\xE9", std::string("a\0b", 3));
  const Crontab tab;
  tab.write(".zero/loop.md", concat("\none\r\n", bad, "\n"));
  for (const Strings& words : {Strings{"add", "@daily", "-f", ".zero/loop.md"}, {"add", "@daily"}}) {
    const Result result = tab.cron(words);
    CHECK_THAT(result, Exits(2));
    CHECK_THAT(result.err, Contains("loop.md, line 3: ") && Contains("iconv"));
  }
}

TEST_CASE("a scheduler is woken by a change of the jobs, and not by its own tick", "[cron]") {
  const Crontab tab;
  tab.add("job", {}, "@yearly");
  cron::Alarm alarm(tab.store, cron::JobStore::tick_file);
  CHECK(is_quiet(tab.cron({"run", "--once"})));
  alarm.has_rung();
  CHECK(is_quiet(tab.cron({"run", "--once"})));
  CHECK_FALSE(alarm.has_rung());
  tab.add("other", {}, "@yearly");
  CHECK(alarm.has_rung());
}

TEST_CASE("a scheduler that takes over from another fires what was left waiting", "[cron]") {
  const Crontab tab;
  const std::string id = tab.add("job", {}, "@yearly");
  CHECK(is_quiet(tab.cron({"run", "--once"})));
  Json job = json::parse(tab.read(tab.store / id / "metadata.json"));
  job.update({{"createdAt", "2020-01-01T00:00:00Z"}, {"nextRunAt", "2021-01-01T00:00:00Z"}});
  tab.write(tab.store / id / "metadata.json", json::pretty(job));
  Background scheduler(tab.command({"zero", "cron", "run"}));
  scheduler.await_line("fired " + id);
  CHECK(tab.statuses("job") == "ok");
}

}  // namespace
}  // namespace zero::test
