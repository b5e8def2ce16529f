#include "e2e/map/mapping.hpp"

namespace zero::test {
namespace {

/// Looks around, and then answers. Each turn takes 1,100 tokens, and $1.20 at the test price.
Step works_two_turns() {
  return decides([](const Seen& seen) {
    Turn turn{.prompt_tokens = 1000, .output_tokens = 100};
    if (seen.results.empty()) turn.calls = {{"glob", R"({"pattern": "*.c"})"}};
    if (!seen.results.empty()) turn.text = "done";
    return turn;
  });
}

size_t count_done(const Result& result) {
  return std::ranges::count_if(json_lines(result.out), [](const Json& line) { return line.at("exit") == 0; });
}

TEST_CASE("a small budget holds for a whole map and its resumption, and goes to finished work", "[map]") {
  const auto [flag, amount, twice] = GENERATE(table<std::string, std::string, std::string>(
      {{"--max-tokens", "12000", "24000"}, {"--max-cost", "13", "26"}}));
  const Stage stage({works_two_turns()});
  stage.configure(R"({"models": [{"id": "mock", "inputPrice": 1000, "outputPrice": 2000}]})");
  const Result first = stage.zero({"map", "-j16", flag, amount, "task"}, numbered_lines(40));
  CHECK_THAT(first, Exits(6));
  CHECK_THAT(first.err, Contains("the map's budget of ") && Contains("raise " + flag));
  CHECK(count_done(first) == 5);
  CHECK(stage.model.request_count() == 10);

  const Result same = stage.zero({"map", "-j16", "--resume", flag, amount, "task"}, numbered_lines(40));
  CHECK_THAT(same, Exits(6));
  CHECK(stage.model.request_count() == 10);

  const Result raised = stage.zero({"map", "-j16", "--resume", flag, twice, "task"}, numbered_lines(40));
  CHECK(count_done(raised) == 10);
  CHECK(stage.model.request_count() <= 21);
}

TEST_CASE("runs that use all they are given stay within the map's budget together", "[map]") {
  const Stage stage({decides([](const Seen& seen) {
    return Turn{.text = "long", .output_tokens = seen.max_output > 0 ? seen.max_output : 32'000};
  })});
  const Result result = stage.zero({"map", "-j8", "--max-tokens", "200000", "task"}, numbered_lines(100));
  CHECK_THAT(result, Exits(6));
  int64_t tokens = 0;
  for (const Json& line : json_lines(result.out)) tokens += json::count(line, "tokens");
  CHECK(tokens <= 200'000);
  CHECK(tokens > 195'000);
}

TEST_CASE("a turn that outgrows its share of the budget is asked for again with more", "[map]") {
  const Stage stage({decides([](const Seen& seen) {
    const bool fits = seen.max_output == 0 || seen.max_output >= 10'000;
    return Turn{.text = fits ? "whole" : "part",
                .ending = fits ? Turn::Ending::complete : Turn::Ending::cut,
                .output_tokens = fits ? 10'000 : seen.max_output};
  })});
  const Result roomy = stage.zero({"map", "--max-tokens", "100000", "task"}, "a\n");
  CHECK_THAT(roomy, Exits(0));
  CHECK(column(roomy, "answer") == R"("whole")");
  CHECK(stage.model.request_count() == 2);
  CHECK_THAT(stage.zero({"map", "--max-tokens", "5000", "task"}, "a\n"), Exits(6));
  CHECK(stage.model.request_count() == 3);
}

TEST_CASE("the records of a map share a key that a command prints, and each masks it", "[map]") {
  const Stage stage({says("the key is mangled-by-the-vault")});
  const Json own{{"name", "own"},
                 {"model", "m"},
                 {"baseURL", stage.model.http().url() + "/v1"},
                 {"apiKeyCommand", "echo >>asked; echo mangled-by-the-vault"}};
  stage.configure(Json{{"providers", Json::array({own})}}.dump());
  const Result result = stage.zero({"map", "-j1", "--provider", "own", "task"}, numbered_lines(5));
  CHECK(count_done(result) == 5);
  CHECK(stage.read("asked") == "\n");
  CHECK_THAT(result.out, !Contains("mangled"));
}

TEST_CASE("a rate limit that one run meets holds back the requests and starts of the others", "[map]") {
  // The wait is too long to sit out, so whoever is held back gives up, and the test needs no clock.
  const HttpServer* server = nullptr;
  const Stage stage({[&](const HttpRequest& request, HttpConnection& connection) {
    server->await_requests(2);
    const bool limited = record_in(read_request(request)) == "limited";
    (limited ? fails(429, "slow down", {{"Retry-After", "3600"}})
             : runs("until [ -e go ]; do sleep 0.01; done"))(request, connection);
  }});
  server = &stage.model.http();
  Background map(stage.command({"zero", "map", "-j2", "--skip-permissions-unsafe", "task"}));
  map.send("limited\nbusy\nlater\n");
  CHECK_THAT(map.await_line(), Contains("HTTP 429"));
  stage.write("go", "");
  const Result result = map.await_end();
  CHECK_THAT(result, Exits(75));
  CHECK(column(result, "exit") == "75 75");
  CHECK_THAT(json_lines(result.out).at(1).at("reason").get<std::string>(),
             Contains("asks for no requests until"));
  CHECK(stage.model.request_count() == 2);
}

TEST_CASE("a record that ends in 75 goes on with its session, a bounded number of times", "[map]") {
  const Step limited = fails(429, "slow down", {{"retry-after-ms", "20"}});
  const Stage stage({runs("echo once >> log"), limited, says("done"), limited});
  const Result result =
      stage.zero({"map", "-j1", "--max-retries", "0", "--skip-permissions-unsafe", "task"}, "a\nb\n");
  CHECK_THAT(result, Exits(75));
  CHECK(column(result, "exit") == "0 75");
  CHECK(column(result, "tokens") == "220 0");
  CHECK(stage.model.seen(2).user.size() == 1);
  CHECK(stage.model.seen(2).results.size() == 1);
  CHECK(stage.read("log") == "once\n");
  CHECK(stage.model.request_count() == 6);
}

}  // namespace
}  // namespace zero::test
