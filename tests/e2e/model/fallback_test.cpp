// Other models take over a run: in an outage, and when the work stalls.
#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

/// The usual provider has the model "mock", and "spare" has "big", which costs ten times as much.
struct TwoProviders : Stage {
  TwoProviders(std::vector<Step> first, std::vector<Step> second, const Json& more = Json::object(),
               int window = 100'000)
      : Stage(std::move(first)), spare(std::move(second)) {
    Json config{
        {"activeProvider", "openai"},
        {"providers",
         {{{"name", "spare"},
           {"providerKind", "anthropic-compatible"},
           {"baseURL", spare.http().url()},
           {"model", "big"}}}},
        {"models",
         {{{"id", "mock"}, {"inputPrice", 1000}, {"outputPrice", 1000}},
          {{"id", "big"}, {"inputPrice", 10'000}, {"outputPrice", 10'000}, {"contextWindow", window}}}}};
    config.update(more);
    configure(json::dump(config));
  }
  ModelServer spare;
};

const Step no_quota = fails(429, R"({"error": {"code": "insufficient_quota", "message": "No credit."}})");

TEST_CASE("a fallback takes over with no step repeated, and each request has its own model's price",
          "[model]") {
  const Step trouble = GENERATE(fails_briefly(503), no_quota, fails(429, "", {{"Retry-After", "120"}}));
  const TwoProviders stage({runs("echo once >>log; echo wrote it"), trouble}, {says("done")});
  const Result result = stage.exec({"--auto", "low", "--fallback", "spare/big", "-o", "stream-json", "go"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(stage.read("log") == "once\n");
  CHECK_THAT(stage.spare.seen(0).results.at(0), Contains("wrote it"));
  CHECK(event_parts(result.out, "model_switch", "/cause") == Strings{R"("fallback")"});
  CHECK(event_parts(result.out, "usage", "/costUsd") == Strings{"0.11", "1.1"});
  CHECK(event_parts(result.out, "run_end", "/usage/costUsd") == Strings{"1.21"});
  CHECK(ledger_of(stage).back()["provider"] == "spare");
  CHECK(ledger_of(stage).back()["model"] == "big");
}

TEST_CASE("half an answer is taken back when a fallback takes over", "[model]") {
  const TwoProviders stage(
      {breaks_off_after(
          frames({chunk(R"({"content": "half of an answer that is long enough to show\n"})")}))},
      {says("whole")});
  const Result result = stage.exec({"--fallback", "spare", "--max-retries", "0", "-o", "stream-json", "go"});
  CHECK(event_parts(result.out, "final", "/text") == Strings{R"("whole")"});
  CHECK(json_lines(result.out, "text_discarded").size() == 1);
}

TEST_CASE("no other model follows a safety stop, a refusal or a wrong key", "[model]") {
  const auto [step, status] =
      GENERATE(table<Step, int>({{fails(500, R"({"error": {"code": "bio_policy"}})"), 3},
                                 {plays({.text = "no", .ending = Turn::Ending::filtered}), 4},
                                 {fails(401), 3}}));
  const TwoProviders stage({step}, {says("done")});
  CHECK_THAT(stage.exec({"--fallback", "spare", "--escalate-to", "spare", "go"}), Exits(status));
  CHECK(stage.spare.request_count() == 0);
}

TEST_CASE("when every model is out, the run is worth trying later if one of them will be back", "[model]") {
  const TwoProviders stage({fails_briefly(503)}, {no_quota});
  CHECK_THAT(stage.exec({"--fallback", "spare", "go"}), Exits(75));
  CHECK(stage.model.request_count() == 3);
}

TEST_CASE("when the fallback fails in a later turn, the first choice is asked again", "[model]") {
  const TwoProviders stage({no_quota, says("back")}, {runs("true"), no_quota});
  CHECK(stage.exec({"--fallback", "spare", "go"}).out == "back\n");
}

TEST_CASE("the conversation is made to fit the fallback's window before it is sent", "[model]") {
  const TwoProviders stage({runs("seq 5000"), runs("seq 5001"), runs("echo last"), no_quota}, {says("done")},
                           Json::object(), 8000);
  REQUIRE_THAT(stage.exec({"--fallback", "spare", "go"}), Exits(0));
  CHECK(stage.model.http().requests().back().body.size() > 32'000);
  for (const HttpRequest& request : stage.spare.http().requests()) CHECK(request.body.size() < 32'000);
}

TEST_CASE("a fallback that can't be used is reported before any request", "[model]") {
  const TwoProviders stage({says("done")}, {says("done")});
  CHECK_THAT(stage.exec({"--fallback", "groq/x", "go"}).err,
             Contains("--fallback groq/x") && Contains("GROQ_API_KEY"));
  CHECK_THAT(stage.exec({"--fallback", "spare/other", "--max-cost", "5", "go"}).err,
             Contains("that of other is unknown"));
  CHECK_THAT(stage.exec({"--fallback", "spare/other", "--budget-daily", "5", "go"}).err,
             Contains("that of other is unknown"));
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("the config's fallback serves map and cron, and a project can't name one", "[model]") {
  const TwoProviders stage({no_quota}, {says("done")}, {{"fallback", {"spare/big"}}});
  CHECK_THAT(stage.zero({"map", "go"}, "a\nb\n"), Exits(0));
  REQUIRE_THAT(stage.zero({"cron", "add", "@daily", "--name", "job", "--prompt", "go"}), Exits(0));
  CHECK_THAT(stage.zero({"cron", "trigger", "job"}), Exits(0));
  CHECK(stage.spare.request_count() == 3);

  const TwoProviders other({no_quota}, {says("done")});
  other.write(".zero/config.json", R"({"fallback": ["spare"]})");
  CHECK_THAT(other.exec({"go"}), Exits(3));
}

TEST_CASE("a stronger model takes over when the check keeps failing or the run loops", "[model]") {
  const auto [weak, flags, weak_requests] = GENERATE(table<Step, Strings, size_t>({
      {says("surely"), {"--verify", "test -e fixed"}, 2},
      {says("prose"), {"--output-schema", "schema.json"}, 2},
      {runs("echo again"), {}, 4},
  }));
  const TwoProviders stage({weak}, {runs("touch fixed"), says("{}")});
  stage.write("schema.json", R"({"type": "object"})");
  Strings arguments = flags;
  arguments.insert(arguments.end(), {"--auto", "low", "--escalate-to", "spare/big", "go"});
  const Result result = stage.exec(arguments);
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("escalating to spare/big"));
  CHECK(stage.model.request_count() == weak_requests);
}

TEST_CASE("the config may name the stronger model and the tier", "[model]") {
  const TwoProviders stage({runs("echo again")}, {says("done")},
                           {{"escalateTo", {"spare"}}, {"tier", "flex"}});
  CHECK(stage.exec({"go"}).out == "done\n");
  CHECK(sent(stage.model, 0, "/service_tier") == R"("flex")");
}

TEST_CASE("escalate_model climbs the maker's own ladder, and changes nothing at its top", "[model]") {
  const auto asks = [](const char* reason) {
    return calls("escalate_model", json::dump({{"reason", reason}}));
  };
  const Stage stage({asks("hard"), asks("harder"), asks("hardest"), says("done")}, Api::messages);
  REQUIRE_THAT(stage.exec({"-m", "claude-haiku-4-5", "--allow-escalation", "go"}), Exits(0));
  CHECK_THAT(sent(stage.model, 1, "/model"), Contains("claude-sonnet-"));
  CHECK_THAT(sent(stage.model, 2, "/model"), Contains("claude-opus-"));
  CHECK(sent(stage.model, 3, "/model") == sent(stage.model, 2, "/model"));
  CHECK_THAT(stage.model.last_seen().user.back(), Contains("no stronger model"));
  CHECK_THAT(stage.exec({"--list-tools"}).out, !Contains("escalate_model"));
}

TEST_CASE("each message of an interactive run starts on the first choice", "[model]") {
  const TwoProviders stage({no_quota, says("first choice")}, {says("spare")});
  const std::string message = R"({"schemaVersion": 2, "type": "message", "role": "user", "content": "go"})"
                              "\n";
  const Result result = stage.exec(
      {"--fallback", "spare", "--interactive", "-i", "stream-json", "-o", "stream-json"}, message + message);
  CHECK(event_parts(result.out, "final", "/text") == Strings{R"("spare")", R"("first choice")"});
}

}  // namespace
}  // namespace zero::test
