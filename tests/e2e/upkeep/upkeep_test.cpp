#include "e2e/cron/crontab.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

size_t session_count(const Scratch& scratch) {
  return json_from(scratch, {"sessions", "--json"}).size();
}

TEST_CASE("metrics have each job's runs, the spend, the caps and what waits", "[upkeep]") {
  const Crontab tab({says("fine"), fails(401), calls("write_file", R"({"path": "a", "content": ""})")});
  tab.configure(priced_config(R"("budget": {"monthly": 20})"));
  tab.add("units", {"--budget-daily", "5"});
  tab.tick(0);
  tab.tick(1);
  CHECK_THAT(tab.exec({"--job", "say \"hi\"\\\n", "--ask", "write_file", "task"}), Exits(7));
  const Result result = tab.zero({"metrics"});
  for (const char* line :
       {R"(zero_job_runs_total{job="units",status="ok"} 1)",
        R"(zero_job_runs_total{job="units",status="skipped"} 0)",
        R"(zero_job_consecutive_failures{job="units"} 1)", R"(zero_spend_dollars_total{job="units"} 0.12)",
        R"(zero_tokens_total{job="say \"hi\"\\\n",class="output"} 10)",
        R"(zero_cap_dollars{cap="--budget-daily",job="units"} 5)",
        R"(zero_cap_spent_dollars{cap="budget.monthly",job=""} 0.24)", "zero_approvals_waiting 1"})
    CHECK_THAT(result.out, Contains(concat("\n", line, "\n")));
  CHECK_THAT(result.out, Contains("\nzero_job_last_success_timestamp_seconds{job=\"units\"} 1") &&
                             Contains("\nzero_scheduler_last_tick_timestamp_seconds 1"));
  CHECK_THAT(tab.zero({"metrics", "--output", "zero.prom"}), Exits(0));
  CHECK(tab.read("zero.prom") == result.out);
}

TEST_CASE("nothing is deleted until retention is set, and then the oldest goes first", "[upkeep]") {
  const Crontab tab(
      {calls("write_file", R"({"path": "a", "content": ""})"), says(std::string(20 * KiB, 'x'))});
  CHECK_THAT(tab.exec({"--init-session-id", "waits", "--ask", "write_file", "task"}), Exits(7));
  const std::string id = tab.add("units");
  for (int minute = 0; minute < 12; ++minute) tab.tick(minute);
  CHECK(session_count(tab) == 13);

  tab.configure(R"({"retention": {"maxSize": "300K"}})");
  for (int minute = 12; minute < 24; ++minute) {
    CHECK(tab.tick(minute).err.empty());
    const Result size = tab.shell(
        concat("du -ck ~/.local/share/zero/{sessions,cron/", id, "/answers}/* | tail -1 | cut -f 1"));
    CHECK(parse_count(trim(size.out)).value() <= 300);
  }
  const Json runs = tab.runs("units");
  CHECK((runs.size() < 12 && runs.size() > 2 && runs.back()["run"] == 24));
  CHECK(tab.exists(session_directory(tab, runs.back()["sessionId"].get<std::string>())));
  CHECK_THAT(tab.zero({"metrics"}).out,
             Contains(R"(status="ok"} 24)") && Contains("zero_approvals_waiting 1"));
  CHECK(ledger_of(tab).size() == 25);
  CHECK_THAT(tab.zero({"sessions", "check"}), Exits(0));
}

TEST_CASE("retention by age takes old sessions and history, and keeps their spend", "[upkeep]") {
  const Crontab tab;
  install_sample(tab, "go-sessions");
  const std::string id = tab.add("units", {"--if", "false"});
  tab.tick(0);
  const Path history = tab.store / id / "runs.jsonl";
  tab.write(history, "{\"at\":\"2020-01-01T00:00:00Z\",\"exitCode\":0}\n" + tab.read(history));
  const Json spend = json_from(tab, {"usage", "--json"})["total"];
  REQUIRE(session_count(tab) > 0);
  const Path caches = tab.home / ".local/share/zero/cache/workspaces";
  for (const char* file : {"old/measured", "fresh/measured"}) tab.write(caches / file, "");
  tab.run({"touch", "-d", "3 days ago", caches / "old/measured", caches / "old"});
  tab.configure(R"({"retention": {"maxAge": 30}})");
  CHECK_THAT(tab.exec({"task"}).err, Contains("with its unit"));
  tab.configure(R"({"retention": {"maxAge": "1h"}})");
  tab.tick(1);
  CHECK(session_count(tab) == 0);
  CHECK((!tab.exists(caches / "old") && tab.exists(caches / "fresh")));
  CHECK(tab.statuses("units") == "skipped skipped");
  CHECK(json_from(tab, {"usage", "--json"})["total"] == spend);
}

TEST_CASE("the HTML export starts with the answer, rendered and inert", "[upkeep][sessions]") {
  const Stage stage({says(
      "# Cause\n\n| unit | state |\n|---|---|\n| `nginx` | **down** |\n\n<script>alert(1)</script>\n\n"
      "See [this](javascript:alert(1)), ![a](https://x.invalid/a.png) and <img src=x onerror=alert(1)>.")});
  CHECK_THAT(stage.exec({"why?"}), Exits(0));
  const std::string page = stage.zero({"sessions", "export", "last", "--format", "html"}).out;
  CHECK_THAT(page.substr(0, page.find("Transcript")),
             Contains("<h1>Cause</h1>") && Contains("<td><strong>down</strong></td>") &&
                 Contains("&lt;script&gt;") && Contains("this (javascript:alert(1))") &&
                 Contains("&lt;img src=x"));
  CHECK_THAT(page, !Contains("<script") && !Contains("<a ") && !Contains("<img"));
}

}  // namespace
}  // namespace zero::test
