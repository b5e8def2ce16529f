#include <csignal>

#include "support/background.hpp"
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

TEST_CASE("a passing fault is retried with the same request, and stderr says so", "[model]") {
  const int status = GENERATE(408, 409, 429, 500, 503, 529);
  const Stage stage({calls("list_directory", "{}"), fails_briefly(status, error_body("busy")), says("ok")},
                    all_apis.at(status % all_apis.size()));
  const Result result = stage.exec({"hi"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "ok\n");
  CHECK_THAT(result.err, EndsWith(concat(": HTTP ", status, ": busy; retry 1 of 5\n")));
  CHECK(sent(stage.model, 2, "") == sent(stage.model, 1, ""));
}

TEST_CASE("retries are bounded, and an outage that outlasts them is exit 75", "[model]") {
  const auto [flags, requests] = GENERATE(table<Strings, size_t>(
      {{{"hi"}, 6}, {{"--max-retries", "2", "hi"}, 3}, {{"--max-retries", "0", "hi"}, 1}}));
  const Stage stage({fails_briefly(429, error_body("slow down"))});
  const Result result = stage.exec(flags);
  CHECK_THAT(result, Exits(75));
  CHECK(result.out.empty());
  CHECK_THAT(result.err, Contains("slow down"));
  CHECK(stage.model.request_count() == requests);
}

TEST_CASE("the wait is the one that the server asks for", "[model]") {
  const auto [step, wait] = GENERATE(table<Step, std::string>({
      {fails(429, "", {{"Retry-After", "120"}}), "120000"},
      {fails(429, "", {{"Retry-After", "120"}, {"retry-after-ms", "90500"}}), "90500"},
      {fails(503, "", {{"Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT"}}), "0"},
      {fails(
           429,
           R"({"error": {"message": "check your plan and billing details", "details": [{"retryDelay": "36s"}]}})"),
       "36000"},
  }));
  const Stage stage({step, stalls()});
  Background run(stage.command({"zero", "exec", "-n", "-o", "stream-json", "hi"}));
  CHECK(part_of(run.await_line(R"("type":"retry")"), "/waitMs") == wait);
  run.signal(SIGINT);
  const Result result = run.await_end();
  CHECK_THAT(result, Exits(130));
  CHECK(event_parts(result.out, "run_end", "/status") == Strings{R"("interrupted")"});
}

TEST_CASE("without word from the server, the wait doubles", "[model]") {
  const Stage stage({fails_briefly(500), fails_briefly(500), fails_briefly(500),
                     fails(500, "", {{"Retry-After", "soon"}})});
  Background run(stage.command({"zero", "exec", "-n", "-o", "stream-json", "hi"}));
  const int wait = std::stoi(part_of(run.await_line(R"("attempt":4)"), "/waitMs"));
  CHECK(wait >= 2000);
  CHECK(wait <= 4000);
}

TEST_CASE("a fault that waiting won't cure fails on the first request", "[model]") {
  const auto [step, status, complaint] = GENERATE(table<Step, int, std::string>({
      {fails_briefly(429, R"({"error": {"type": "insufficient_quota", "message": "no quota"}})"), 3,
       "no quota"},
      {fails(429, R"({"error": {"code": "project_spend_limit_exceeded"}})", {{"x-should-retry", "true"}}), 3,
       "spend"},
      {fails_briefly(429, R"({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}})"), 3,
       "spend"},
      {fails_briefly(429, R"({"error": {"details": [{"violations": [{"quotaId": "RequestsPerDay"}]}]}})"), 75,
       "PerDay"},
      {fails_briefly(402, error_body("no credit")), 3, "no credit"},
      {fails(400, error_body("API key not valid. Please pass a valid API key.")), 3,
       "check the key in OPENAI_API_KEY"},
      {fails(404, "<html>\nNot Found\n</html>"), 3,
       "check the model 'mock' and the address http://127.0.0.1:"},
      {streams("<html>Welcome</html>"), 3, "not an event stream"},
      {fails(500, error_body("broken"), {{"x-should-retry", "false"}}), 75, "broken"},
      {fails(429, "", {{"Retry-After", "7200"}}), 75, "a wait of 2h"},
  }));
  const Stage stage({step, says("too late")});
  const Result result = stage.exec({"hi"});
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(result.err, Contains(complaint));
  CHECK(split(result.err, "\n").size() == 1);
  CHECK(stage.model.request_count() == 1);
}

TEST_CASE("a bad key is exit 3 at once, and is not shown even if the server echoes it", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  const Stage stage({fails_briefly(401, error_body(concat("Incorrect key: ", ModelServer::key)))}, api);
  const Result result = stage.exec({"-o", "stream-json", "hi"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("Incorrect key: [REDACTED]; check the key in ") && EndsWith("_API_KEY\n"));
  CHECK_THAT(result.out + result.err, !Contains(std::string(ModelServer::key)));
  CHECK(stage.model.request_count() == 1);
}

TEST_CASE("the server may ask for a retry that its status doesn't", "[model]") {
  const Stage stage({fails(400, "", {{"x-should-retry", "true"}, {"Retry-After", "0"}}), says("ok")});
  CHECK(stage.exec({"hi"}).out == "ok\n");
}

TEST_CASE("an error in a stream counts by its type", "[model]") {
  const auto [api, bytes, status] = GENERATE(table<Api, std::string, int>({
      {Api::chat, frames({R"({"error": {"message": "oops", "type": "server_error"}})"}), 75},
      {Api::responses, frames({R"({"type": "error", "code": "rate_limit_exceeded", "message": "oops"})"}),
       75},
      {Api::responses, frames({R"({"type": "response.failed", "response": {"error":
                                   {"code": "context_length_exceeded", "message": "oops"}}})"}),
       4},
      {Api::messages,
       "event: error\n" + frames({R"({"error": {"type": "overloaded_error", "message": "oops"}})"}), 75},
      {Api::messages,
       "event: error\n" + frames({R"({"error": {"type": "invalid_request_error", "message": "oops"}})"}), 3},
      {Api::gemini, "{\n \"error\": {\n  \"code\": 503,\n  \"message\": \"oops\"\n }\n}\n", 75},
  }));
  const Stage stage({streams(events_of(api, {.text = "So far"}, 1).front() + bytes)}, api);
  const Result result = stage.exec({"--max-retries", "0", "hi"});
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(result.err, Contains("error in the stream: oops"));
  CHECK(result.out.empty());
}

TEST_CASE("text that a retry repeats is not printed twice, and both tries are counted", "[model]") {
  const Stage stage(
      {breaks_off_after(frames({chunk(R"({"content": "The answ"})")})), says("The answer is 42.")});
  const Result result = stage.exec({"-o", "stream-json", "hi"});
  CHECK(replace_all(join(event_parts(result.out, "text", "/delta"), ""), "\"", "") == "The answer is 42.");
  CHECK(event_parts(result.out, "final", "/text") == Strings{R"("The answer is 42.")"});
  CHECK(event_parts(result.out, "usage", "/failed") == Strings{"true", "absent"});
}

TEST_CASE("text that a retry contradicts is taken back", "[model]") {
  const Step botched = chat_stream({R"({"content": "First try"})"}, "tool_calls");
  const Stage stage({botched, says("Second try"), botched, says("Second try")});
  CHECK(stage.exec({"hi"}).out == "Second try\n");
  CHECK(event_parts(stage.exec({"-o", "stream-json", "hi"}).out, "text_discarded", "/type").size() == 1);
}

TEST_CASE("outages don't use up the tries that a botched turn gets", "[model]") {
  const Stage stage({fails_briefly(503), fails_briefly(503), streams(""), streams(""), says("ok")});
  CHECK(stage.exec({"hi"}).out == "ok\n");
}

}  // namespace
}  // namespace zero::test
