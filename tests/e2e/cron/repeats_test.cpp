#include <set>

#include "e2e/cron/crontab.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

/// A model that fails with `status`, unless that is 200.
Step answers_unless(const std::atomic<int>& status) {
  return [&status](const HttpRequest& request, HttpConnection& connection) {
    (status == 200 ? says("it is nginx") : fails(status))(request, connection);
  };
}

TEST_CASE("--if-changed skips what the last delivered run saw, and nothing else", "[cron][repeats]") {
  const Crontab tab;
  tab.add("units", {"--if", "grep . state", "--if-changed", "--then", "test ! -e broken && cat >>mail"});
  int64_t minute = 0;
  const auto tick_with = [&](std::string_view state) {
    tab.write("state", state);
    tab.tick(minute++);
  };
  tick_with("nginx\n");
  tick_with("nginx\n");
  tab.write("broken", "");
  tick_with("nginx\nredis\n");
  std::filesystem::remove(tab.work / "broken");
  tick_with("nginx\nredis\n");
  tick_with("nginx\nredis\n");
  tick_with("");
  tick_with("nginx\nredis\n");
  CHECK(tab.statuses("units") == "ok skipped failed ok skipped skipped ok");
  CHECK(tab.read("mail") == "Done.\nDone.\nDone.\n");
  CHECK_THAT(tab.cron({"trigger", "units"}).err, Contains("the same as for the last delivered run"));
  CHECK_THAT(tab.cron({"memory", "units", "--clear"}), Exits(0));
  CHECK(tab.cron({"trigger", "units"}).out == "Done.\n");
  CHECK_THAT(tab.cron({"add", "@daily", "--if-changed", "-p", "x"}).err, Contains("--if-changed needs --if"));
}

TEST_CASE("--remember gives a fresh session the last delivered answer and note, as untrusted",
          "[cron][repeats]") {
  const auto notes = [](const std::string& text) {
    return calls("write_note", json::dump({{"text", text}}));
  };
  const Crontab tab({notes(std::string(5000, 'x')), notes("told of nginx"), says("nginx is down"),
                     notes("lost note"), says("lost answer"), calls("nothing_to_report", "{}")});
  tab.add("watch",
          {"--remember", "--then", "test ! -e broken && cat >>mail", "--", "--enabled-tools", "read_file"});
  CHECK_THAT(tab.tick(0), Exits(0));
  CHECK_THAT(tab.model.seen(1).results.at(0), Contains("at most 4096"));
  tab.write("broken", "");
  CHECK_THAT(tab.tick(1), Exits(1));
  const Result silent = tab.tick(2);
  CHECK((silent.status == 0 && silent.err.empty() && contains(silent.out, "nothing to report")));

  const Seen seen = tab.model.last_seen();
  CHECK((seen.user.size() == 1 && tab.model.request_count() == 6));
  CHECK_THAT(seen.user[0].substr(seen.user[0].find("<untrusted-")),
             Contains("nginx is down") && Contains("told of nginx") && !Contains("lost"));
  CHECK(tab.read("mail") == "nginx is down\n");
  CHECK(tab.runs("watch").back()["nothingToReport"] == true);
  CHECK(tab.ask({"memory", "watch"})["note"] == "told of nginx");
  CHECK_THAT(tab.cron({"memory", "watch"}).out, Contains("nginx is down"));
  CHECK_THAT(tab.cron({"memory", "watch", "--clear"}), Exits(0));
  tab.tick(3);
  CHECK_THAT(tab.model.last_seen().user.at(0), Contains("No earlier run") && !Contains("nginx"));
}

TEST_CASE("a note outlasts a retry", "[cron][repeats]") {
  const Crontab tab({calls("write_note", R"({"text": "told"})"), fails(503), says("nginx")});
  tab.add("watch", {"--remember", "--retry-delay", "0", "--", "--max-retries", "0"});
  CHECK_THAT(tab.tick(0), Exits(0));
  CHECK(tab.ask({"memory", "watch"})["note"] == "told");
}

TEST_CASE("exec remembers in a file of its own, and falls silent only if it may", "[exec][repeats]") {
  const Stage stage({says("first"),
                     plays({.calls = {{"read_file", R"({"path": "absent"})"}, {"nothing_to_report", "{}"}}}),
                     calls("nothing_to_report", "{}")});
  CHECK_THAT(stage.exec({"--remember", "memory", "task"}), Exits(0));
  CHECK(std::ranges::count(stage.model.seen(0).tools, "nothing_to_report") == 0);
  const Result silent = stage.exec({"--remember", "memory", "--allow-silence", "task"});
  CHECK((silent.status == 0 && silent.out.empty() && stage.model.request_count() == 3));
  CHECK_THAT(stage.model.seen(1).user.at(0), Contains("first"));
  for (const char* other : {"my notes", R"({"note": "mine"})"}) {
    stage.write("notes", other);
    CHECK_THAT(stage.exec({"--remember", "notes", "task"}), Exits(2));
    CHECK(stage.read("notes") == other);
  }
}

TEST_CASE("--quiet-repeats reports a lasting failure at growing intervals, and its recovery once",
          "[cron][repeats]") {
  std::atomic<int> status = 401;
  const Crontab tab({answers_unless(status)});
  tab.add("units",
          {"--quiet-repeats", "--retries", "0", "--on-failure",
           "echo $ZERO_CRON_ALERT $ZERO_CRON_FAILURES $ZERO_CRON_EXIT >>alerts", "--", "--max-retries", "0"});
  std::vector<int64_t> reported;
  for (const int64_t minute : {0, 15, 59, 60, 75, 299, 300, 1259, 1260}) {
    const Result result = tab.tick(minute);
    CHECK((result.status == 3 && contains(result.out, "job=units session=")));
    if (!result.err.empty()) reported.push_back(minute);
  }
  CHECK(reported == std::vector<int64_t>{0, 60, 300, 1260});
  CHECK_THAT(tab.cron({"list"}).out,
             Contains("· failing ·") && Contains("failed (exit 3)") && Contains("9 failures in a row"));
  const Result doctor = tab.zero({"doctor"});
  CHECK((doctor.status == 1 && contains(doctor.out, "units has failed 9 times") &&
         contains(doctor.out, "retention")));
  status = 503;
  tab.tick(1261);
  tab.tick(1262);
  status = 200;
  CHECK_THAT(tab.tick(1263).err, Contains("has recovered, after it had failed 11 times"));
  CHECK(tab.tick(1264).err.empty());
  CHECK(tab.read("alerts") ==
        "failure 1 3\nfailure 4 3\nfailure 7 3\nfailure 9 3\nfailure 10 75\nrecovery 11 0\n");
  CHECK_THAT(tab.cron({"list"}).out, Contains("· active ·") && Contains("last: ok"));
}

TEST_CASE("an alert that could not be sent is tried again", "[cron][repeats]") {
  const Crontab tab({fails(401)});
  tab.add("units", {"--quiet-repeats", "--on-failure", "test -e up && echo sent >>alerts"});
  tab.tick(0);
  tab.write("up", "");
  tab.tick(1);
  tab.tick(2);
  CHECK(tab.read("alerts") == "sent\n");
}

TEST_CASE("--jitter delays each slot by the same time, and fires it once", "[cron]") {
  const Crontab tab;
  const std::string expression = GENERATE("0 * * * *", "@every 1h");
  std::set<int64_t> delays;
  for (const char* name : {"a", "b", "c", "d"}) {
    tab.add(name, {"--jitter", "50m", "--if", "false"}, expression);
    delays.insert(json::count(tab.ask({"show", name}), "delaySeconds"));
  }
  CHECK((delays.size() > 1 && *delays.rbegin() <= 3000));
  tab.tick(0, {"a"});
  const Json job = tab.ask({"show", "a"});
  const cron::Instant next = cron::instant_at(job, "nextRunAt").value();
  for (const cron::Instant now : {next - 1s, next, next + 59min, next + 60min})
    tab.cron({"run", "--once", "a", "--now", cron::utc(now)});
  const Json runs = tab.runs("a");
  REQUIRE(runs.size() == 3);
  CHECK(cron::instant_at(runs[1], "slot") == next - 1s * json::count(job, "delaySeconds"));
  CHECK(cron::instant_at(runs[2], "slot") == cron::instant_at(runs[1], "slot").value() + 1h);
  CHECK_FALSE(tab.ask({"edit", "a", "--unset", "jitter"}).contains("delaySeconds"));
}

TEST_CASE("import says what it would do, and prunes only when asked", "[cron]") {
  const Crontab tab;
  for (const char* name : {"kept", "changed", "gone"})
    tab.add(name, {"--remember", "--quiet-repeats", "--jitter", "1m"});
  Json file = json::parse(tab.cron({"export", "kept", "changed"}).out);
  file["jobs"][0]["prompt"] = "other";
  file["jobs"].push_back({{"name", "new"}, {"expr", "@manual"}, {"prompt", "x"}});
  tab.write("jobs.json", json::dump(file));
  const std::string before = tab.cron({"export"}).out;
  CHECK(tab.cron({"import", "jobs.json", "--prune", "--dry-run"}).out ==
        "Would update cron job changed: prompt.\nWould keep cron job kept.\nWould add cron job new.\n"
        "Would remove cron job gone.\n");
  CHECK(tab.cron({"export"}).out == before);
  CHECK_THAT(tab.cron({"import", "jobs.json"}), Exits(0));
  CHECK(tab.ask({"list"})["jobs"].size() == 4);
  CHECK_THAT(tab.cron({"import", "jobs.json", "--prune"}).out, Contains("Removed cron job gone"));
  CHECK(tab.ask({"list"})["jobs"].size() == 3);
}

TEST_CASE("runs are listed across jobs, and a failure has its priority in the journal", "[cron]") {
  const Crontab tab;
  tab.configure(priced_config());
  tab.add("good");
  tab.add("bad", {"--then", "exit 9"});
  const Result logged =
      tab.shell(concat(": >log; JOURNAL_STREAM=$(stat -c %d:%i log) zero cron run --once --now ",
                       Crontab::minute(0), " >>log 2>&1; cut -c 1-8 log | sort; grep job=good log"));
  CHECK_THAT(logged.out, StartsWith("<3>fired\n<3>zero:\nfired 20\n") && Contains(" cost=$0.12"));
  CHECK(tab.ask({"runs"})["runs"].size() == 2);
  CHECK(tab.ask({"runs", "--failed", "--since", "1h"})["runs"].at(0)["job"] == "bad");
  CHECK(tab.ask({"runs", "--since", "2100-01-01"})["runs"].empty());
  CHECK_THAT(tab.cron({"runs", "--since", "yesterday"}).out, StartsWith("JOB ") && Contains("\ngood "));
  CHECK_THAT(tab.zero({"sessions", "--since", "12h"}).out, Contains("cron:good"));
  CHECK(json_from(tab, {"sessions", "--json", "--until", "1h"}).empty());
  CHECK(json_from(tab, {"usage", "--json", "--since", "12h"})["total"]["requests"] == 2);
  CHECK(json_from(tab, {"usage", "--json", "--since", "0s"})["total"]["requests"] == 0);
  CHECK_THAT(tab.zero({"usage", "--since", "12"}).err, Contains("an age such as 12h"));
}

TEST_CASE("doctor fails on a scheduler of an older version", "[cron]") {
  const Crontab tab;
  tab.add("rare", {}, "@yearly");
  tab.cron({"run", "--once"});
  CHECK_THAT(tab.zero({"doctor"}).out, !Contains("older version"));
  tab.write(tab.store / "last-tick", "");
  const Result doctor = tab.zero({"doctor"});
  CHECK((doctor.status == 1 && contains(doctor.out, "older version")));
}

}  // namespace
}  // namespace zero::test
