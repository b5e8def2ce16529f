// The ways to pay less: the flex tier, shared caches, and answers that fit their schema at once.
#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

Step answers_with(const std::string& fields, const std::string& usage = "") {
  return streams(frames({chunk(R"({"content": "ok"})", R"("stop")"),
                         concat(R"({"choices": [], )", fields, R"("usage": {)", usage,
                                R"("prompt_tokens": 100, "completion_tokens": 0}})")}));
}

TEST_CASE("a request is priced by the tier that served it, or as the server says", "[model]") {
  const auto [step, cost] = GENERATE(table<Step, std::string>({
      {answers_with(R"("service_tier": "flex",)"), "0.05"},
      {answers_with(R"("service_tier": "default",)"), "0.1"},
      {answers_with(""), "0.1"},
      {answers_with("", R"("cost": 0.25,)"), "0.25"},
      {answers_with("", R"("cost": 0.25, "is_byok": true, "cost_details": {"upstream_inference_cost": 2},)"),
       "2.25"},
  }));
  const Stage stage({step});
  stage.configure(priced_config());
  CHECK(event_parts(stage.exec({"--tier", "flex", "-o", "stream-json", "go"}).out, "run_end",
                    "/usage/costUsd") == Strings{cost});
  CHECK(sent(stage.model, 0, "/service_tier") == R"("flex")");
  CHECK_THAT(stage.zero({"usage"}).out, Contains("$" + cost));
}

TEST_CASE("a turn for which flex has no capacity is sent in the standard tier, and the next tries flex",
          "[model]") {
  const auto [api, model, field] = GENERATE(table<Api, std::string, std::string>(
      {{Api::responses, "gpt-6.2-sol", "/service_tier"}, {Api::gemini, "gemini-3.8-flash", "/serviceTier"}}));
  const Stage stage({fails(429, R"({"error": {"code": "resource_unavailable"}})"), runs("true"), says("ok")},
                    api);
  const Result result =
      stage.exec({"-m", model, "--tier", "flex", "--max-retries", "0", "-o", "stream-json", "go"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(Strings{sent(stage.model, 0, field), sent(stage.model, 1, field), sent(stage.model, 2, field)} ==
        Strings{R"("flex")", "absent", R"("flex")"});
  const Strings costs = event_parts(result.out, "usage", "/costUsd");
  CHECK(std::stod(costs.at(0)) == 2 * std::stod(costs.at(1)));
}

TEST_CASE("a model without flex runs all the same, and says so", "[model]") {
  const Stage stage({says("ok")}, Api::messages);
  CHECK_THAT(stage.exec({"-m", "sonnet", "--tier", "flex", "go"}).err, Contains("no flex tier"));
  CHECK_THAT(stage.model.all_sent(), !Contains("flex"));
}

TEST_CASE("runs that are set up alike share the cache of their tools and system prompt", "[model]") {
  const auto [api, model, marked] = GENERATE(table<Api, std::string, std::string>(
      {{Api::messages, "claude-sonnet-5-5", "/system/0"},
       {Api::chat, "anthropic/claude-sonnet-5.5", "/messages/0/content/0"}}));
  const Stage stage({says("ok")}, api);
  REQUIRE_THAT(stage.exec({"-m", model, "one"}), Exits(0));
  stage.write("new-file", "");
  REQUIRE_THAT(stage.exec({"-m", model, "two"}), Exits(0));
  CHECK(stage.model.seen(0).system != stage.model.seen(1).system);
  CHECK(sent(stage.model, 0, marked) == sent(stage.model, 1, marked));
  CHECK(sent(stage.model, 0, "/tools") == sent(stage.model, 1, "/tools"));
  CHECK(sent(stage.model, 0, marked + "/cache_control/type") == R"("ephemeral")");
}

TEST_CASE("after a turn of many calls, the end of the request before is marked too", "[model]") {
  const Stage stage({plays({.calls = std::vector<Call>(12, {"glob", R"({"pattern": "*"})"})}), says("ok")},
                    Api::messages);
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK(sent(stage.model, 1, "/messages/0/content/0/cache_control/type") == R"("ephemeral")");
}

constexpr const char* order_schema = R"({"type": "object", "required": ["count", "due"], "properties": {
  "count": {"type": "integer", "minimum": 1}, "due": {"$ref": "#/$defs/Day"},
  "note": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": null}},
  "$defs": {"Day": {"type": "string", "format": "date"}}})";

TEST_CASE("the API's structured output gets what it takes of a schema, and the rest is checked here",
          "[model]") {
  const auto [api, model, pointer] = GENERATE(table<Api, std::string, std::string>({
      {Api::chat, "gpt-4.1", "/response_format/json_schema/schema"},
      {Api::responses, "gpt-6.2-sol", "/text/format/schema"},
      {Api::messages, "claude-sonnet-5-6", "/output_config/format/schema"},
      {Api::gemini, "gemini-3.8-flash", "/generationConfig/responseJsonSchema"},
  }));
  const Stage stage(
      {says(R"({"count": 0, "due": "2027-02-30"})"), says(R"({"count": 1, "due": "2027-02-28"})")}, api);
  stage.write("order.json", order_schema);
  const Result result = stage.exec({"-m", model, "--output-schema", "order.json", "go"});
  CHECK_THAT(result.out, Contains("2027-02-28"));
  CHECK(result.err.empty());
  CHECK(sent(stage.model, 1, pointer + "/properties/count/type") == R"("integer")");
  CHECK_THAT(stage.model.seen(1).user.back(),
             Contains("/count must be at least 1") && Contains("format date"));
}

TEST_CASE("structured output is left out where it would stop tool calls, or is refused", "[model]") {
  const std::string answer = R"({"count": 1, "due": "2027-02-28"})";
  const Stage stage({says(answer),
                     fails(400, error_body("'response_format' of type 'json_schema' is not supported")),
                     says(answer)});
  stage.write("order.json", order_schema);
  CHECK_THAT(stage.exec({"--output-schema", "order.json", "go"}), Exits(0));
  CHECK_THAT(stage.exec({"-m", "gpt-4.1", "--output-schema", "order.json", "go"}), Exits(0));
  CHECK(sent(stage.model, 0, "/response_format") == "absent");
  CHECK(sent(stage.model, 2, "/response_format") == "absent");
}

TEST_CASE("a schema's patterns may look ahead", "[model]") {
  const Stage stage({says(R"({"sum": "..."})"), says(R"({"sum": "1.50"})")});
  stage.write("s.json", R"({"properties": {"sum": {"type": "string", "pattern": "^(?![.]*$)[0-9.]+$"}}})");
  CHECK(stage.exec({"--output-schema", "s.json", "go"}).out == "{\"sum\": \"1.50\"}\n");
}

}  // namespace
}  // namespace zero::test
