// What hosted APIs refuse, in their own words, and how a run goes on all the same.
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

TEST_CASE("reasoning that the server no longer takes is left out, and later reasoning is kept", "[model]") {
  const auto [api, complaint] = GENERATE(table<Api, std::string>({
      {Api::messages, error_body("messages.1.content.0: Invalid `signature` in `thinking` block")},
      {Api::responses,
       R"({"error": {"code": "invalid_encrypted_content", "message": "Could not be verified."}})"},
  }));
  const auto thinks = [](const char* thought) {
    return plays(
        {.calls = {{"glob", json::dump({{"pattern", std::string(1, *thought)}})}}, .reasoning = thought});
  };
  const Stage stage({thinks("early musing"), fails(400, complaint), thinks("late musing"), says("ok")}, api);
  const Result result = stage.exec({"go"});
  REQUIRE_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("leaving its earlier reasoning out"));
  CHECK_THAT(stage.model.http().requests().back().body, !Contains("early musing") && Contains("late musing"));
}

TEST_CASE("an image that the server refuses is left out, and the model is told", "[model]") {
  const Stage stage(
      {calls("read_file", R"({"path": "tall.gif"})"),
       fails(400, error_body("At least one of the image dimensions exceed max allowed size: 8000 pixels")),
       says("ok")},
      GENERATE(from_range(all_apis)));
  stage.write("tall.gif", "GIF89a, and very tall");
  const Result result = stage.exec({"go"});
  REQUIRE_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("leaving 1 image out"));
  CHECK_THAT(stage.model.http().requests().at(1).body, Contains("R0lGODlh"));
  CHECK_THAT(stage.model.http().requests().at(2).body,
             !Contains("R0lGODlh") && Contains("the server refused"));
}

TEST_CASE("a stop under the provider's policy is not pushed at again", "[model]") {
  const std::string error = R"({"error": {"code": "misalignment_policy_violation", "message": "Stopped."}})";
  const Step step =
      GENERATE_COPY(fails(403, error), fails(500, error, {{"x-should-retry", "true"}}),
                    streams(frames({R"({"type": "response.failed", "response": )" + error + "}"})));
  const Stage stage({step, says("ok")}, Api::responses);
  const Result result = stage.exec({"go"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("under its policy") && !Contains("key"));
  CHECK(stage.model.request_count() == 1);
}

TEST_CASE("a model gets the nearest effort that it takes", "[model]") {
  const std::string level = "/generationConfig/thinkingConfig/thinkingLevel";
  const auto [api, model, effort, pointer, expected] =
      GENERATE_COPY(table<Api, std::string, std::string, std::string, std::string>({
          {Api::messages, "claude-sonnet-5-5", "none", "/output_config/effort", "low"},
          {Api::messages, "claude-haiku-4-5", "none", "/thinking/type", "disabled"},
          {Api::messages, "claude-opus-4-6", "xhigh", "/output_config/effort", "high"},
          {Api::gemini, "gemini-3.8-flash", "none", level, "LOW"},
          {Api::gemini, "gemini-3.8-flash", "max", level, "HIGH"},
          {Api::responses, "gpt-6.2-sol", "minimal", "/reasoning/effort", "low"},
          {Api::chat, "mistral-medium-latest", "low", "/reasoning_effort", "high"},
      }));
  const Stage stage({says("ok")}, api);
  REQUIRE_THAT(stage.exec({"-m", model, "-r", effort, "hi"}), Exits(0));
  CHECK(sent(stage.model, 0, pointer) == json::dump(expected));
}

TEST_CASE("an effort that an unknown model refuses is moderated before it is left out", "[model]") {
  const Step refusal = fails(400, error_body("Unsupported value: 'reasoning_effort' does not take that"));
  const Stage stage({refusal, refusal, says("ok")});
  REQUIRE_THAT(stage.exec({"-r", "max", "hi"}), Exits(0));
  CHECK(sent(stage.model, 1, "/reasoning_effort") == R"("high")");
  CHECK(sent(stage.model, 2, "/reasoning_effort") == "absent");
}

TEST_CASE("an address that wants the Responses API gets it", "[model]") {
  const Stage stage({fails(400, error_body("Function tools with reasoning_effort are not supported in "
                                           "/v1/chat/completions. Please use /v1/responses instead.")),
                     says("ok")});
  CHECK(stage.exec({"hi"}).out == "ok\n");
  CHECK_THAT(stage.model.http().requests().back().body, Contains(R"("instructions":)"));
}

TEST_CASE("silence after tool results is met with a new message", "[model]") {
  const Stage stage({calls("glob", R"({"pattern": "*"})"), says(""), says("ok")}, Api::messages);
  CHECK(stage.exec({"hi"}).out == "ok\n");
  CHECK_THAT(stage.model.http().requests().back().body, Contains("give your final answer if it is done"));
}

TEST_CASE("a refusal's reason reaches the user", "[model]") {
  const Stage stage({streams(frames({R"({"type": "message_delta", "delta": {"stop_reason": "refusal",
      "stop_details": {"category": "cyber", "explanation": "Not this."}}})",
                                     R"({"type": "message_stop"})"}))},
                    Api::messages);
  CHECK_THAT(stage.exec({"hi"}).err, Contains("refusal: cyber: Not this."));
}

TEST_CASE("Claude behind a router is asked to cache, and no answer may be compressed", "[model]") {
  const Stage stage({says("ok")});
  REQUIRE_THAT(stage.exec({"-m", "anthropic/claude-sonnet-5.5", "hi"}), Exits(0));
  CHECK(sent(stage.model, 0, "/cache_control/type") == R"("ephemeral")");
  CHECK(stage.model.http().requests().back().header("accept-encoding") == "identity");
}

TEST_CASE("a gateway's variables are read under the names that other tools use", "[model]") {
  Stage stage({says("ok")}, Api::messages);
  stage.environment.set("ANTHROPIC_API_BASE", stage.environment.get("ANTHROPIC_BASE_URL"));
  stage.environment.set("ANTHROPIC_AUTH_TOKEN", "made-up-gateway-token");
  for (const char* name : {"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"}) stage.environment.set(name, "");
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  CHECK(stage.model.http().requests().back().header("authorization") == "Bearer made-up-gateway-token");
}

TEST_CASE("reasoning that follows a message which was masked since is not sent again", "[model]") {
  const auto thinks = [](const char* thought, const std::string& command) {
    return plays({.calls = {{"bash", json::dump({{"command", command}})}}, .reasoning = thought});
  };
  Stage stage({thinks("first musing", "cat note"), thinks("second musing", "true"), says("ok")},
              Api::messages);
  stage.write("note", "wombat-7f3a91c2e5");
  REQUIRE_THAT(stage.exec({"-m", "claude-sonnet-5-5", "go"}), Exits(0));
  stage.environment.set("ZERO_WEBSEARCH_API_KEY", "wombat-7f3a91c2e5");
  const Result result = stage.exec({"--continue", "again"});
  CHECK_THAT(result, Exits(0));
  CHECK(stage.model.request_count() == 4);
  CHECK_THAT(stage.model.http().requests().back().body,
             Contains("first musing") && !Contains("second musing"));
}

TEST_CASE("a model that thinks by budget goes on without it in a loop whose thinking is gone", "[model]") {
  const Stage stage({runs("true"), says("ok")}, Api::messages);
  CHECK(stage.exec({"-m", "claude-haiku-4-5", "-r", "high", "go"}).err.empty());
  CHECK(sent(stage.model, 1, "/thinking") == "absent");
}

TEST_CASE("an image that a model is known not to take costs no request", "[model]") {
  const Stage stage({calls("read_file", R"({"path": "a.gif"})"), says("ok")}, Api::gemini);
  stage.write("a.gif", "GIF89a, and more");
  CHECK_THAT(stage.exec({"-m", "gemini-3.8-flash", "go"}), Exits(0));
  CHECK(stage.model.request_count() == 2);
}

TEST_CASE("a fallback that can't see gets the conversation without its images", "[model]") {
  const Stage stage({fails(402), says("ok")});
  stage.write("a.gif", "GIF89a, and more");
  CHECK_THAT(stage.exec({"--image", "a.gif", "--fallback", "deepseek-v4-pro", "go"}), Exits(0));
  CHECK(stage.model.request_count() == 2);
  CHECK_THAT(stage.model.last_seen().user.at(0), Contains("can't see 1 image"));
}

TEST_CASE("a head that curl takes is read, though the RFC would let it be refused", "[model]") {
  const std::string body = frames({chunk(R"({"content": "ok"})", R"("stop")"), "[DONE]"});
  const std::string length = concat("Content-Length: ", body.size());
  const std::string response = GENERATE_COPY(
      concat("HTTP/1.1 200 OK\n", length, "\n\n", body), concat("HTTP/1.1 200\r\n", length, "\r\n\r\n", body),
      concat("HTTP/1.1 200 OK\r\nX-Odd : 1\r\n", length, "\r\n\r\n", body),
      concat("HTTP/1.1 200 OK\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\n",
             to_hex(std::string(1, static_cast<char>(body.size()))), "\r\n", body, "\r\n0\r\n\r\n"));
  const Stage stage({[&](const HttpRequest&, HttpConnection& connection) { connection.send_raw(response); }});
  CHECK(stage.exec({"go"}).out == "ok\n");
}

}  // namespace
}  // namespace zero::test
