// What each of the four APIs is sent, and what is made of its answer.
#include "base/encoding.hpp"
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

/// One part of a request, and the JSON that should be there.
struct Expected {
  Api api;
  std::string pointer;
  std::string json;
};

void check_sent(const Stage& stage, size_t request, const Expected& expected) {
  INFO(name_of(expected.api) << " " << expected.pointer);
  CHECK(sent(stage.model, request, expected.pointer) == part_of(expected.json, ""));
}

std::string history_of(Api api) {
  if (api == Api::responses) return "/input";
  return api == Api::gemini ? "/contents" : "/messages";
}

const Turn reads_two{.text = "Looking.",
                     .calls = {{"read_file", R"({"path": "a"})"}, {"read_file", R"({"path": "b"})"}},
                     .reasoning = "Both, I think."};

TEST_CASE("each API is called at its path, with the key in its header", "[model]") {
  const auto [api, target, header, scheme] = GENERATE(table<Api, std::string, std::string, std::string>({
      {Api::chat, "/v1/chat/completions", "authorization", "Bearer "},
      {Api::responses, "/v1/responses", "authorization", "Bearer "},
      {Api::messages, "/v1/messages", "x-api-key", ""},
      {Api::gemini, "/v1beta/models/mock:streamGenerateContent?alt=sse", "x-goog-api-key", ""},
  }));
  const Stage stage({says("ok")}, api);
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  const HttpRequest request = stage.model.http().requests().at(0);
  CHECK(request.target == target);
  CHECK(request.header(header) == concat(scheme, ModelServer::key));
  CHECK(request.header("anthropic-version") == (api == Api::messages ? "2023-06-01" : ""));
  for (const char* unportable : {"temperature", "top_p", "tool_choice"})
    CHECK_THAT(request.body, !Contains(unportable));
}

TEST_CASE("a tool's parameters are offered in the order in which they should be written", "[model]") {
  const Stage stage({says("ok")}, GENERATE(from_range(all_apis)));
  REQUIRE_THAT(stage.exec({"--auto", "low", "hi"}), Exits(0));
  CHECK_THAT(stage.model.all_sent(),
             Contains(R"({"path":{"type":"string"},"old_string":{"type":"string"},"new_string":)"));
}

TEST_CASE("several calls in a turn are answered in order, in a history that only grows", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  INFO(name_of(api));
  const Stage stage({plays(reads_two), calls("list_directory", "{}"), says("done")}, api);
  stage.write("a", "first\n");
  stage.write("b", "second\n");
  const Result result = stage.exec({"read them"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.out == "done\n");
  CHECK(stage.model.seen(1).results == Strings{"1\tfirst\n", "1\tsecond\n"});
  CHECK(stage.model.seen(1).assistant == Strings{"Looking."});
  for (const size_t request : {1, 2}) {
    const std::string before = sent(stage.model, request - 1, history_of(api));
    CHECK_THAT(sent(stage.model, request, history_of(api)),
               StartsWith(before.substr(0, before.size() - 1) + ","));
    CHECK(stage.model.seen(request).system == stage.model.seen(0).system);
    CHECK(sent(stage.model, request, "/tools") == sent(stage.model, 0, "/tools"));
    CHECK(sent(stage.model, request, "/prompt_cache_key") == sent(stage.model, 0, "/prompt_cache_key"));
    CHECK(stage.model.http().requests().at(request).connection == 0);
  }
}

TEST_CASE("reasoning goes back as it came, and never to stdout", "[model]") {
  const Expected expected = GENERATE(values<Expected>({
      {Api::chat, "/messages/2/reasoning_content", R"("Both, I think.")"},
      {Api::responses, "/input/1",
       R"({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "signed:Both, I think."})"},
      {Api::responses, "/input/3/id", R"("fc_call_1_0")"},
      {Api::messages, "/messages/1/content/0",
       R"({"type": "thinking", "thinking": "Both, I think.", "signature": "signed:Both, I think."})"},
      {Api::gemini, "/contents/1/parts/3/thoughtSignature", R"("signed:Both, I think.")"},
  }));
  const Stage stage(
      {streams(join(events_of(expected.api, reads_two, 1), "")), plays({.text = "done", .reasoning = "So."})},
      expected.api);
  CHECK(stage.exec({"go"}).out == "done\n");
  check_sent(stage, 1, expected);
}

TEST_CASE("an image and the caching fields take each API's form", "[model]") {
  const std::string png = "\x89PNG\r\n\x1A\nxyz";
  const std::string data = to_base64(png);
  const Expected expected = GENERATE_COPY(values<Expected>({
      {Api::chat, "/messages/1/content/1",
       R"({"type": "image_url", "image_url": {"url": "data:image/png;base64,)" + data + "\"}}"},
      {Api::responses, "/input/0/content/1",
       R"({"type": "input_image", "detail": "auto", "image_url": "data:image/png;base64,)" + data + "\"}"},
      {Api::messages, "/messages/0/content/1/source",
       R"({"type": "base64", "media_type": "image/png", "data": ")" + data + "\"}"},
      {Api::gemini, "/contents/0/parts/1/inlineData",
       R"({"mimeType": "image/png", "data": ")" + data + "\"}"},
      {Api::chat, "/stream_options", R"({"include_usage": true})"},
      {Api::responses, "/store", "false"},
      {Api::responses, "/include", R"(["reasoning.encrypted_content"])"},
      {Api::responses, "/tools/0/strict", "false"},
      {Api::messages, "/cache_control", R"({"type": "ephemeral"})"},
  }));
  const Stage stage({says("a dot")}, expected.api);
  stage.write("dot.png", png);
  REQUIRE_THAT(stage.exec({"--image", "dot.png", "what is it?"}), Exits(0));
  check_sent(stage, 0, expected);
}

TEST_CASE("the cache key is the same from run to run, unless it is turned off", "[model]") {
  Stage stage({says("ok")}, Api::responses);
  stage.exec({"one"});
  stage.exec({"two"});
  stage.environment.set("ZERO_DISABLE_PROMPT_CACHE_KEY", "1");
  stage.exec({"three"});
  CHECK(sent(stage.model, 0, "/prompt_cache_key") != "absent");
  CHECK(sent(stage.model, 1, "/prompt_cache_key") == sent(stage.model, 0, "/prompt_cache_key"));
  CHECK(sent(stage.model, 2, "/prompt_cache_key") == "absent");
}

TEST_CASE("the effort takes the form that the API and the model want, and is sent only if asked for",
          "[model]") {
  const auto [model, expected] = GENERATE(table<std::string, Expected>({
      {"mock", {Api::chat, "/reasoning_effort", R"("high")"}},
      {"mock", {Api::responses, "/reasoning", R"({"effort": "high", "summary": "auto"})"}},
      {"claude-opus-5-5", {Api::messages, "/output_config", R"({"effort": "high"})"}},
      {"claude-opus-5-5", {Api::messages, "/thinking", R"({"type": "adaptive", "display": "summarized"})"}},
      {"claude-haiku-4.5", {Api::messages, "/thinking", R"({"type": "enabled", "budget_tokens": 16384})"}},
      {"gemini-3.8-flash", {Api::gemini, "/generationConfig/thinkingConfig/thinkingLevel", R"("HIGH")"}},
      {"gemini-2.5-pro", {Api::gemini, "/generationConfig/thinkingConfig/thinkingBudget", "16384"}},
  }));
  const Stage stage({says("ok")}, expected.api);
  REQUIRE_THAT(stage.exec({"-m", model, "-r", "high", "hi"}), Exits(0));
  REQUIRE_THAT(stage.exec({"-m", model, "hi"}), Exits(0));
  check_sent(stage, 0, expected);
  CHECK(sent(stage.model, 1, expected.pointer) == "absent");
}

TEST_CASE("a request has one usage record, with cached tokens at their own price", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  INFO(name_of(api));
  const Stage stage(
      {plays({.text = "ok", .prompt_tokens = 1000, .cached_tokens = 600, .output_tokens = 159})}, api);
  stage.configure(
      R"({"models": [{"id": "mock", "inputPrice": 10, "cacheReadPrice": 1, "outputPrice": 100}]})");
  const std::string out = stage.exec({"-o", "stream-json", "hi"}).out;
  CHECK(event_parts(out, "usage", "/completionTokens") == Strings{"159"});
  CHECK(event_parts(out, "run_end", "/usage") ==
        Strings{part_of(R"({"promptTokens": 1000, "cachedInputTokens": 600, "completionTokens": 159,
                            "totalTokens": 1159, "costUsd": 0.0205})",
                        "")});
}

TEST_CASE("one-hour cache writes cost more than five-minute ones", "[model]") {
  const Stage stage(
      {streams(frames({
          R"({"type": "message_start", "message": {"usage": {"input_tokens": 0, "output_tokens": 9,
                            "cache_creation_input_tokens": 3000, "cache_creation": {"ephemeral_1h_input_tokens": 1000}}}})",
          R"({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "ok"}})",
          R"({"type": "message_delta", "delta": {}, "usage": {"output_tokens": 9}})",
          R"({"type": "message_delta", "delta": {"stop_reason": "end_turn"},
                            "usage": {"input_tokens": null, "output_tokens": 100}})",
          R"({"type": "message_stop"})"}))},
      Api::messages);
  const std::string out = stage.exec({"-m", "claude-sonnet-5-5", "-o", "stream-json", "hi"}).out;
  CHECK(event_parts(out, "usage", "/cacheWrite1hTokens") == Strings{"1000"});
  CHECK(event_parts(out, "usage", "/costUsd") == Strings{"0.01"});  // 2000 at $2.50, 1000 at $4, 100 at $10
}

TEST_CASE("a model with no price is not counted as free, and missing counts are marked as estimates",
          "[model]") {
  const Stage stage({chat_stream({R"({"content": "ok"})"})});
  const std::string out = stage.exec({"-o", "stream-json", "hi"}).out;
  CHECK(event_parts(out, "usage", "/costUsd") == Strings{"absent"});
  CHECK(event_parts(out, "usage", "/estimated") == Strings{"true"});
  CHECK_THAT(stage.exec({"--max-cost", "1", "hi"}), Exits(2));
}

TEST_CASE("a budget caps the output even where the window is said to be tiny", "[model]") {
  const Stage stage({says("ok")});
  stage.write(".zero/config.json", R"({"models": [{"id": "mock", "contextWindow": 4000}]})");
  REQUIRE_THAT(stage.exec({"--max-tokens", "5000", "hi"}), Exits(0));
  CHECK(stage.model.seen(0).max_output > 0);
  CHECK(stage.model.seen(0).max_output < 5000);
}

TEST_CASE("a stream that comes a byte at a time reads the same", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  INFO(name_of(api));
  const Stage stage({dribbles({.calls = {{"read_file", R"({"path": "né"})"}}, .reasoning = "hm…"}),
                     dribbles({.text = "日本語 🙂"})},
                    api);
  stage.write("né", "x\n");
  const Result result = stage.exec({"go"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "日本語 🙂\n");
  CHECK(stage.model.seen(1).results == Strings{"1\tx\n"});
}

TEST_CASE("a stream that stops before its finish runs no call and gives no answer", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  const Strings events = events_of(
      api, {.text = "Writing.", .calls = {{"write_file", R"({"path": "made", "content": "x"})"}}}, 1);
  // After Chat Completions' finish reason come only the counts and [DONE].
  const size_t needed = events.size() - (api == Api::chat ? 2 : 0);
  std::vector<Step> script;
  std::string bytes;
  for (size_t i = 0; i + 1 < needed; ++i) {
    bytes += events[i];
    script.insert(script.end(), {breaks_off_after(bytes), streams(bytes)});
  }
  const Stage stage(script, api);
  for (size_t step = 0; step < script.size(); ++step) {
    INFO(name_of(api) << ", " << step / 2 + 1 << " events, " << (step % 2 ? "ended" : "cut"));
    const Result result = stage.exec({"--auto", "low", "--max-retries", "0", "go"});
    CHECK_THAT(result, Exits(75));
    CHECK_THAT(result.err, Contains(step % 2 ? "ended before the answer did" : "in mid-answer"));
    CHECK(result.out.empty());
  }
  CHECK(stage.model.request_count() == script.size());
  CHECK_FALSE(stage.exists("made"));
}

TEST_CASE("an answer that has finished stands, whatever becomes of the connection", "[model]") {
  const std::string whole = frames({chunk(R"({"content": "ok"})", R"("stop")")});
  const Stage stage({breaks_off_after(whole + R"(data: {"usa)"), streams(whole + R"(data: {"usa)")});
  CHECK(stage.exec({"hi"}).out == "ok\n");
  CHECK(stage.exec({"hi"}).out == "ok\n");
  CHECK(stage.model.request_count() == 2);
}

TEST_CASE("a stream that falls silent is given up", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  Stage stage({[api](const HttpRequest&, HttpConnection& connection) {
                connection.start_stream();
                connection.send_chunk(events_of(api, {.text = "never ends"}, 1).front());
                connection.stall();
              }},
              api);
  stage.environment.set("ZERO_STREAM_IDLE_TIMEOUT", "50ms");
  const Result result = stage.exec({"--max-retries", api == Api::chat ? "1" : "0", "hi"});
  CHECK_THAT(result, Exits(75));
  CHECK_THAT(result.err,
             Contains(api == Api::chat ? "was silent for 50ms (tried 2 times)" : "was silent for 50ms"));
}

TEST_CASE("a cut or filtered answer is reported, and its calls are not run", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  const bool cut = GENERATE(true, false);
  INFO(name_of(api));
  const Stage stage({plays({.text = "Half an ans",
                            .calls = {{"write_file", R"({"path": "made", "content": "x"})"}},
                            .ending = cut ? Turn::Ending::cut : Turn::Ending::filtered})},
                    api);
  const Result result = stage.exec({"--auto", "low", "go"});
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains(cut ? "cut short" : "refused or filtered"));
  CHECK(result.out == (cut ? "Half an ans\n" : ""));
  CHECK(stage.model.request_count() == 1);
  CHECK_FALSE(stage.exists("made"));
}

TEST_CASE("other ways of not answering never exit 0", "[model]") {
  const std::string text = R"({"content": "Well"})";
  const auto [api, step, complaint] = GENERATE_COPY(table<Api, Step, std::string>({
      {Api::chat, chat_stream({R"({"refusal": "I can't do that."})"}), "I can't do that."},
      {Api::chat, chat_stream({text}, "MAX_TOKENS"), "cut short"},
      {Api::chat, chat_stream({text}, "SAFETY"), "filtered"},
      {Api::chat, chat_stream({text}, "tool_calls"), "did not arrive whole"},
      {Api::chat, chat_stream({R"({"tool_calls": [{"id": "c", "function": {"arguments": "{}"}}]})"}),
       "did not arrive whole"},
      {Api::chat, chat_stream({R"({"content": "<think>and on and on"})"}), "turn was empty"},
      {Api::responses, streams(frames({R"({"type": "response.completed", "response": {"output": [
           {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]}})"})),
       "filtered: No."},
      {Api::messages,
       streams(frames({R"({"type": "message_delta", "delta": {"stop_reason": "schema_enforcement_failed"}})",
                       R"({"type": "message_stop"})"})),
       "broke its schema (tried 3 times)"},
      {Api::gemini, streams(frames({R"({"promptFeedback": {"blockReason": "OTHER"}})"})),
       "prompt was blocked"},
      {Api::gemini, streams(frames({R"({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]})"})),
       "garbled"},
  }));
  const Result result = Stage({step}, api).exec({"hi"});
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains(complaint));
}

TEST_CASE("a paused turn is sent back as it is", "[model]") {
  const std::string block = R"({"type": "redacted_thinking", "data": "opaque"})";
  // Not a ModelServer, to which a conversation that ends in the model's turn is a fault.
  const HttpServer server([&](const HttpRequest& request, HttpConnection& connection) {
    const Step pauses =
        streams(frames({R"({"type": "content_block_start", "index": 0, "content_block": )" + block + "}",
                        R"({"type": "message_delta", "delta": {"stop_reason": "pause_turn"}})",
                        R"({"type": "message_stop"})"}));
    (contains(request.body, "opaque") ? says("done") : pauses)(request, connection);
  });
  Scratch scratch;
  scratch.environment.set("ANTHROPIC_BASE_URL", server.url());
  CHECK(scratch.zero({"exec", "hi"}).out == "done\n");
  CHECK(part_of(server.requests().at(1).body, "/messages/1/content") == part_of("[" + block + "]", ""));
}

TEST_CASE("a note on progress that shares the answer's turn stays out of the answer", "[model]") {
  const auto message = [](const std::string& phase, const std::string& text) {
    const std::string item = concat(R"("item": {"type": "message", "phase": ")", phase,
                                    R"(", "content": [{"text": ")", text, "\"}]}}");
    return frames({R"({"type": "response.output_item.added", )" + item,
                   concat(R"({"type": "response.output_text.delta", "delta": ")", text, "\"}"),
                   R"({"type": "response.output_item.done", )" + item});
  };
  const Stage stage({streams(message("commentary", "Checking.") + message("final_answer", "42") +
                             frames({R"({"type": "response.completed"})"}))},
                    Api::responses);
  CHECK(stage.exec({"hi"}).out == "42\n");
}

TEST_CASE("thoughts in <think> tags stay out of the answer", "[model]") {
  const Stage stage({chat_stream({R"({"content": "\n<thi"})", R"({"content": "nk>Let me see.</th"})",
                                  R"({"content": "ink>\n\nUse <think> tags."})"})});
  CHECK(stage.exec({"hi"}).out == "Use <think> tags.\n");
}

}  // namespace
}  // namespace zero::test
