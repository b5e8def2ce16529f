#include <csignal>
#include <list>
#include <nlohmann/json.hpp>
#include "os/clock.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

std::string today_in_utc() {
  return os::format_time(os::now(), "%F");
}

TEST_CASE("each request has one entry, priced by its own model and token classes", "[usage]") {
  const Stage stage(
      {fails(503, "", {{"Retry-After", "0"}}),
       plays({.text = "ok", .prompt_tokens = 1000, .cached_tokens = 600, .output_tokens = 50})});
  stage.configure(priced_config());
  REQUIRE_THAT(stage.exec({"--init-session-id", "s", "--job", "=cmd|x, \"y\"", "hi"}), Exits(0));
  REQUIRE_THAT(stage.exec({"-m", "unheard-of", "hi"}), Exits(0));
  const std::vector<Json> ledger = ledger_of(stage);
  REQUIRE(ledger.size() == 3);
  CHECK(ledger[0]["failed"] == true);
  CHECK(ledger[1]["costNanos"] == 560'000'000);
  CHECK(!ledger[2].contains("costNanos"));

  const Json by_model = json_from(stage, {"usage", "report", "--by", "model", "--json"});
  CHECK(by_model["buckets"][0]["totalCost"] == 0.56);
  CHECK(by_model["buckets"][0]["cacheSavings"] == 0.54);
  CHECK(by_model["buckets"][1]["totalCost"].is_null());
  CHECK(by_model["total"]["unpricedRequests"] == 1);
  CHECK_THAT(stage.zero({"usage"}).out,
             Contains(today_in_utc()) && Contains("$0.5600 + unknown") && !Contains("█"));
  CHECK_THAT(stage.zero({"usage", "--by", "job", "--csv"}).out, Contains("\n\"'=cmd|x, \"\"y\"\"\",2,1,") &&
                                                                    Contains(",0.560000000,0.540000000\n") &&
                                                                    Contains(",unknown,"));
  CHECK(json_from(stage, {"usage", "--session", "s", "--json"})["total"]["requests"] == 2);
  CHECK(json_from(stage, {"usage", "--by", "project", "--json"})["buckets"][0]["project"] ==
        stage.work.native());
  CHECK_THAT(stage.shell("script -qec 'zero usage' /dev/null").out, Contains("█"));
}

TEST_CASE("a report covers the days that are asked for", "[usage]") {
  const Scratch scratch;
  for (const std::string& day : Strings{"2025-01-31", "2025-02-01", "2025-02-02", today_in_utc()}) {
    const Path file = scratch.home / ".local/share/zero/usage" / (day.substr(0, 7) + ".jsonl");
    scratch.write(file, concat(scratch.exists(file) ? scratch.read(file) : "", R"({"version":1,"at":")", day,
                               R"(T23:59:59.000000Z","input":1,"costNanos":1})", "\n"));
  }
  const auto [flags, buckets] =
      GENERATE(table<std::string, size_t>({{"", 4},
                                           {"--by month", 3},
                                           {"--days 2", 1},
                                           {"--days 99999999", 4},
                                           {"--since 2025-02-02", 2},
                                           {"--since 2025-01-31 --until 2025-02-01", 2}}));
  CHECK(json_from(scratch, split("usage --json " + flags, " "))["buckets"].size() == buckets);
}

TEST_CASE("wrong use of zero usage is refused", "[usage]") {
  const std::string flags =
      GENERATE("--by week", "--since someday", "--days 0", "--json --csv", "--check --by job",
               "--session nope", "--since 2026-02-01 --until 2026-01-01", "reprot");
  CHECK_THAT(Scratch().zero(split("usage " + flags, " ")), Exits(2));
}

TEST_CASE("past a cap no request is sent, and --check says the same", "[usage]") {
  const std::string period = GENERATE("daily", "monthly");
  const Stage stage({plays({.text = "ok", .prompt_tokens = 900, .output_tokens = 800})});
  stage.configure(priced_config(concat(R"("budget": {")", period, R"(": 5.5})")));
  CHECK_THAT(stage.zero({"usage", "--check"}), Exits(0));
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  // $3 is left for the second, of which its prompt may take about $1.
  CHECK(stage.model.last_seen().max_output > 700);
  CHECK(stage.model.last_seen().max_output < 1200);
  for (const Strings& command :
       {Strings{"exec", "hi"}, {"exec", "--no-session", "hi"}, {"usage", "--check"}}) {
    const Result result = stage.zero(command);
    CHECK_THAT(result, Exits(6));
    CHECK_THAT(result.err, Contains("$5.00 of budget." + period));
  }
  CHECK(stage.model.request_count() == 2);
}

TEST_CASE("--budget-daily caps one job", "[usage]") {
  const Stage stage({plays({.text = "ok", .output_tokens = 1000})});
  stage.configure(priced_config());
  CHECK_THAT(stage.exec({"--job", "a", "--budget-daily", "2.5", "hi"}), Exits(0));
  CHECK_THAT(stage.exec({"--job", "a", "--budget-daily", "2.5", "hi"}), Exits(6));
  CHECK_THAT(stage.exec({"--job", "b", "--budget-daily", "2.5", "hi"}), Exits(0));
}

TEST_CASE("a cap that can't be held refuses the run", "[usage]") {
  const Stage stage({says("ok")});
  stage.configure(priced_config(R"("budget": {"daily": 50})"));
  stage.write(".zero/config.json", R"({"budget": {"daily": 0.000001}})");
  CHECK_THAT(stage.exec({"-m", "unheard-of", "hi"}), Exits(3));
  stage.write(stage.home / ".local/share/zero/usage", "a file in the directory's place");
  CHECK_THAT(stage.exec({"hi"}), Exits(3));
  CHECK_THAT(stage.zero({"usage", "--check"}), Exits(3));
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("a request that is cut off is charged to its own session, as an estimate", "[usage]") {
  const int signal = GENERATE(SIGKILL, SIGTERM);
  const Stage stage({stalls()});
  stage.configure(priced_config(R"("budget": {"daily": 5})"));
  Background run(stage.command({"zero", "exec", "-n", "--init-session-id", "s", "hi"}));
  stage.model.http().await_requests(1);
  CHECK(json_from(stage, {"usage", "--check", "--json"})["caps"][0]["reserved"] > 4.9);
  run.signal(signal);
  run.await_end();
  for (int look = 0; look < 2; ++look) {
    const Json total = json_from(stage, {"usage", "--session", "s", "--json"})["total"];
    CHECK(total["requests"] == 1);
    CHECK(total["estimatedRequests"] == 1);
    CHECK(total["totalCost"] > 0.5);
    CHECK(total["outputTokens"] == 0);
  }
  CHECK_THAT(stage.zero({"usage", "--check"}), Exits(0));
}

TEST_CASE("a killed request is charged for the output that had come", "[usage]") {
  const Stage stage({[](const HttpRequest&, HttpConnection& connection) {
    connection.start_stream();
    connection.send_chunk(concat(R"(data: {"choices": [{"delta": {"content": ")", std::string(4000, 'a'),
                                 " end.\\n\"}}]}\n\n"));
    connection.stall();
  }});
  stage.configure(priced_config(R"("budget": {"daily": 50})"));
  Background run(stage.command({"zero", "exec", "-n", "-o", "stream-json", "hi"}));
  run.await_line("aaaa");
  run.signal(SIGKILL);
  run.await_end();
  CHECK(json_from(stage, {"usage", "--json"})["total"]["outputTokens"] == 1001);
}

TEST_CASE("32 runs at once overshoot a cap by no more than one request", "[usage]") {
  const int64_t output = GENERATE(100, 100'000);
  const Stage stage({decides([&](const Seen& seen) {
    return Turn{.calls = {{"list_directory", concat(R"({"path": "no)", seen.results.size(), "\"}")}},
                .prompt_tokens = 900,
                .output_tokens = std::min(output, seen.max_output)};
  })});
  stage.configure(
      R"({"models": [{"id": "mock", "inputPrice": 1000, "outputPrice": 2000, "maxOutput": 1000}], "budget": {"daily": 60}})");
  std::list<Background> all;
  for (int i = 0; i < 32; ++i) all.emplace_back(stage.command({"zero", "exec", "-n", "work"}));
  for (Background& run : all) CHECK_THAT(run.await_end(), Exits(6));
  const Json total = json_from(stage, {"usage", "--json"})["total"];
  CHECK(total["requests"] == stage.model.request_count());
  CHECK(total["totalCost"] > 57);
  CHECK(total["totalCost"] <= 60 + 2.9);
}

}  // namespace
}  // namespace zero::test
