#include <csignal>

#include "e2e/cron/crontab.hpp"
#include "support/background.hpp"

namespace zero::test {
namespace {

constexpr std::string_view dollar_a_million =
    R"({"models": [{"id": "mock", "inputPrice": 1, "outputPrice": 0}]})";

TEST_CASE("a slot fires once, missed ones collapse, and the run is on record", "[cron]") {
  const Crontab tab({says("First."), says("Second.")});
  CHECK(is_quiet(tab.tick(0)));
  tab.configure(dollar_a_million);
  const std::string id = tab.add("job", {}, "*/5 * * * *");
  CHECK_THAT(tab.tick(0).out, StartsWith(concat("fired ", id, " -> exit 0 (next: ", Crontab::minute(5),
                                                ") job=job session=")) &&
                                  EndsWith(" cost=$0.0001\n"));
  CHECK(is_quiet(tab.tick(0)));
  CHECK(is_quiet(tab.tick(4)));
  CHECK_THAT(tab.tick(62), Exits(0));
  CHECK(is_quiet(tab.tick(30)));
  CHECK(tab.model.request_count() == 2);
  CHECK(tab.model.last_seen().user == Strings{"do job"});

  const Json record = tab.runs("job").at(1);
  CHECK(record.at("slot") == Crontab::minute(60));
  CHECK(record.at("missedFrom") == Crontab::minute(5));
  CHECK(record.at("exitCode") == 0);
  CHECK(record.at("costUsd") == 0.0001);
  CHECK(tab.exists(tab.store.parent_path() / "sessions" / json::text(record, "sessionId") / "events.jsonl"));
  CHECK(tab.cron({"logs", "job"}).out == "Second.\n");
  CHECK(tab.cron({"logs", "job", "--run", "1"}).out == "First.\n");
}

TEST_CASE("a clock that went back neither silences a job nor repeats a slot", "[cron]") {
  const Crontab tab;
  tab.add("job", {}, "@yearly");
  REQUIRE_THAT(tab.tick(0).out, StartsWith("fired "));
  CHECK(is_quiet(tab.cron({"run", "--once"})));
  CHECK(json::text(tab.ask({"show", "job"}), "nextRunAt") < Crontab::minute(0));
  CHECK(is_quiet(tab.tick(0)));
  CHECK(tab.statuses("job") == "ok");
}

TEST_CASE("a failed job gives the tick its status and reason, and keeps them", "[cron]") {
  const Crontab tab({fails(401, concat(R"({"error": {"message": "bad key )", ModelServer::key, "\"}}"))});
  tab.add("job", {"--then", "touch answered", "--on-failure",
                  "{ echo $ZERO_CRON_JOB $ZERO_CRON_EXIT; cat; } >told"});
  const Result result = tab.tick(0);
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, StartsWith("zero: job job failed: ") && Contains("401"));
  const std::string reason = tab.runs("job").at(0).at("error");
  CHECK_THAT(reason, Contains("bad key") && !Contains(std::string(ModelServer::key)));
  CHECK(tab.read("told") == "job 3\n" + reason + "\n");
  CHECK(!tab.exists("answered"));
  CHECK(tab.model.request_count() == 1);
}

TEST_CASE("--if decides whether the model is asked, and feeds it; --then gets the answer", "[cron]") {
  const Crontab tab;
  tab.add("job", {"--if", "cat news", "--then", "{ cat; echo $ZERO_CRON_SLOT $OPENAI_API_KEY; } >told"});
  CHECK(is_quiet(tab.tick(0)));
  CHECK(tab.model.request_count() == 0);
  tab.write("news", concat("disk full ", ModelServer::key, "\n"));
  CHECK_THAT(tab.tick(1), Exits(0));
  CHECK(tab.model.last_seen().user == Strings{"do job\n\n<stdin>\ndisk full [REDACTED]\n</stdin>"});
  CHECK(tab.read("told") == "Done.\n" + Crontab::minute(1) + "\n");
  CHECK(tab.statuses("job") == "skipped ok");
}

TEST_CASE("whatever goes wrong around the agent fails the run and is told", "[cron]") {
  const auto [options, status, reason] = GENERATE(table<Strings, int, std::string>({
      {{"--if", "no-such-program"}, 1, "--if exited 127"},
      {{"--if", "sleep 1000", "--timeout", "100ms"}, 1, "--if took over 100ms"},
      {{"--if", "yes"}, 1, "printed over 16 MiB"},
      {{"--then", "echo no mailbox >&2; exit 9"}, 1, "--then exited 9: no mailbox"},
      {{"--then", "no-such-program | cat"}, 1, "--then: 'no-such-program' exited 127"},
      {{"--cwd", "gone", "--if", "false"}, 2, "gone"},
  }));
  const Crontab tab;
  std::filesystem::create_directory(tab.work / "gone");
  Strings more = options;
  more.insert(more.end(), {"--on-failure", "cat >~/told"});
  tab.add("job", more);
  std::filesystem::remove(tab.work / "gone");
  const Result result = tab.tick(0);
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(result.err, Contains(reason));
  CHECK_THAT(tab.read(tab.home / "told"), Contains(reason));
  CHECK(tab.statuses("job") == "failed");
}

TEST_CASE("a job's time and its daily money run out", "[cron]") {
  const Crontab slow({stalls()});
  slow.add("job", {"--timeout", "300ms"});
  CHECK_THAT(slow.tick(0), Exits(6));

  const Crontab dear({plays({.text = "Done.", .prompt_tokens = 50'000})});
  dear.configure(dollar_a_million);
  dear.add("job", {"--budget-daily", "0.05"});
  CHECK_THAT(dear.tick(0), Exits(0));
  CHECK_THAT(dear.tick(1), Exits(6));
  CHECK(dear.model.request_count() == 1);
  dear.add("other", {"--budget-daily", "0.05"});
  CHECK_THAT(dear.tick(1), Exits(0));
}

TEST_CASE("an outage is retried in the same session, a bounded number of times", "[cron]") {
  const Crontab tab({calls("list_directory", "{}"), fails(503), says("Done."), fails(503)});
  tab.add("job", {"--retry-delay", "1ms", "--", "--max-retries", "0"});
  REQUIRE_THAT(tab.tick(0), Exits(0));
  CHECK(tab.model.seen(2).user == Strings{"do job"});
  CHECK(tab.model.seen(2).results.size() == 1);
  CHECK(tab.runs("job").at(0).at("attempts") == 2);
  CHECK(tab.runs("job").at(0).at("totalTokens") == 220);
  CHECK_THAT(tab.tick(1), Exits(75));
  CHECK(tab.model.request_count() == 6);
}

TEST_CASE("a running job is left alone, and once stopped it is on record and blocks nothing", "[cron]") {
  const int signal = GENERATE(SIGKILL, SIGTERM);
  const Crontab tab({stalls(), says("Done.")});
  tab.add("job", {"--on-failure", "cat >>told"});
  Background first(tab.command(Crontab::tick_words(0, {"job"})));
  tab.model.http().await_requests(1);
  CHECK(is_quiet(tab.tick(1)));
  CHECK_THAT(tab.cron({"trigger", "job"}), Exits(75));
  CHECK(tab.statuses("job") == "running");

  first.signal(signal);
  CHECK_THAT(first.await_end(), Exits(128 + signal));
  CHECK(tab.statuses("job") == "interrupted");
  CHECK_THAT(tab.tick(1), Exits(0));
  CHECK(tab.statuses("job") == "interrupted ok");
  CHECK(split(tab.read("told"), "\n").size() == 1);
}

TEST_CASE("a pause and an edit during a run outlast it, and a removed job stays removed", "[cron]") {
  const Crontab tab;
  tab.add("job", {"--then", "zero cron pause job && zero cron edit job -p new"});
  const std::string id = tab.add("gone", {"--then", "zero cron rm gone"});
  REQUIRE_THAT(tab.tick(0), Exits(0));
  const Json job = tab.ask({"show", "job"});
  CHECK(job.at("status") == "paused");
  CHECK(job.at("prompt") == "new");
  CHECK(job.at("fireCount") == 1);
  CHECK(!tab.exists(tab.store / id));
}

TEST_CASE("a slow job holds up no other, unless --jobs says so", "[cron]") {
  const Crontab tab;
  REQUIRE_THAT(tab.run({"mkfifo", "meeting"}), Exits(0));
  tab.add("slow", {"--if", "cat meeting"});
  tab.add("quick", {"--then", "echo hello >meeting"});
  CHECK_THAT(tab.tick(0), Exits(0));
  CHECK(tab.statuses("slow") == "ok");

  for (const char* name : {"slow", "quick"})
    tab.ask({"edit", name, "--if", "echo in >>order", "--then", "echo out >>order"});
  CHECK_THAT(tab.tick(1, {"--jobs", "1"}), Exits(0));
  CHECK(tab.read("order") == "in\nout\nin\nout\n");
}

TEST_CASE("a broken job file is named once for each change, and the rest still run", "[cron]") {
  const Crontab tab;
  const Path file = tab.store / tab.add("bad") / "metadata.json";
  tab.add("good");
  int64_t minute = 0;
  for (const char* content : {"{", R"({"expr": "* * * * 9", "prompt": "x"})", ""}) {
    tab.write(file, content);
    const Result first = tab.tick(++minute);
    CHECK_THAT(first, Exits(3));
    CHECK_THAT(first.err, Contains(file));
    CHECK(is_quiet(tab.tick(minute)));
  }
  CHECK(tab.statuses("good") == "ok ok ok");
  CHECK(tab.ask({"list"}).at("broken").size() == 1);
  CHECK_THAT(tab.cron({"rm", file.parent_path().filename()}), Exits(0));
}

TEST_CASE("damage to a job that is not due is named at the next tick", "[cron]") {
  const Crontab tab;
  const Path file = tab.store / tab.add("job", {}, "0 0 29 2 *") / "metadata.json";
  tab.cron({"pause", "job"});
  for (int i = 0; i < 3; ++i) CHECK(is_quiet(tab.tick(0)));
  tab.write(file, replace_all(tab.read(file), "30m", "long"));
  CHECK_THAT(tab.tick(0).err, Contains("'timeout' must be"));
}

TEST_CASE("a scheduler that stays up sees new jobs, wakes for their slots, and is alone", "[cron]") {
  const Crontab tab;
  const std::string late = tab.add("late", {"--run-now"}, "0 0 29 2 *");
  tab.add("overdue", {}, "@yearly");
  Background scheduler(tab.command({"zero", "cron", "run", "--now", Crontab::minute(600)}));
  scheduler.await_line("fired " + late);
  scheduler.await_error("job overdue is skipped");
  CHECK(tab.statuses("overdue") == "missed");
  CHECK_THAT(tab.cron({"run"}), Exits(75));

  const std::string fresh = tab.add("fresh", {}, "@every 1s");
  for (int i = 0; i < 2; ++i) scheduler.await_line("fired " + fresh);
  scheduler.signal(SIGKILL);
  scheduler.await_end();

  Background next(tab.command({"zero", "cron", "run", "--catch-up", "--now", Crontab::minute(600'000)}));
  next.await_line("(next: 2102-01-01T00:00:00Z)");
  next.signal(SIGTERM);
  CHECK_THAT(next.await_end(), Exits(0));
  CHECK(tab.statuses("overdue") == "missed ok");
}

}  // namespace
}  // namespace zero::test
