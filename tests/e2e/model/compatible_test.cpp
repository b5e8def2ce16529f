// Servers that speak something like Chat Completions, each as its users have reported it. None of them is
// named in the config: all that zero knows of one, it learns from its answers.
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

/// A delta with one piece of a call to read_file. `fields` go beside the function.
std::string reading(const std::string& path, const std::string& fields) {
  return concat(R"({"tool_calls": [{)", fields, fields.empty() ? "" : ", ",
                R"("function": {"name": "read_file", "arguments": "{\"path\": \")", path, R"(\"}"}}]})");
}

class Quirky : public Stage {
 public:
  explicit Quirky(std::vector<Step> script) : Stage(std::move(script)) {
    write("a", "A\n");
    write("b", "B\n");
  }

  /// Runs a task that must end in the answer "ok", and gives its stderr.
  std::string succeeds(Strings flags = {}) const {
    flags.emplace_back("go");
    const Result result = exec(flags);
    REQUIRE_THAT(result, Exits(0));
    CHECK(result.out == "ok\n");
    return result.err;
  }

  std::string last_sent(const std::string& pointer) const {
    return sent(model, model.request_count() - 1, pointer);
  }
};

TEST_CASE("calls are told apart however a server numbers them", "[model]") {
  const auto [server, step] = GENERATE(table<std::string, Step>({
      {"Ollama, no index",
       chat_stream({reading("a", R"("id": "x")"), reading("b", R"("id": "y")")}, "tool_calls")},
      {"Ollama, always index 0",
       chat_stream({reading("a", R"("id": "x", "index": 0)"), reading("b", R"("id": "y", "index": 0)")},
                   "tool_calls")},
      {"Gemini, finish stop",
       chat_stream({reading("a", R"("id": "x", "index": 0)"), reading("b", R"("id": "y", "index": 1)")})},
      {"Gemini, empty ids", chat_stream({reading("a", R"("id": "")"), reading("b", R"("id": "")")})},
      {"no id or index", chat_stream({reading("a", ""), reading("b", "")})},
      {"one id for all",
       chat_stream({reading("a", R"("id": "x", "index": 0)"), reading("b", R"("id": "x", "index": 1)")})},
      {"llama.cpp, arguments as an object",
       chat_stream(
           {R"({"tool_calls": [{"id": "x", "function": {"name": "read_file", "arguments": {"path": "a"}}}]})",
            reading("b", R"("id": "y")")})},
      {"interleaved pieces",
       chat_stream(
           {R"({"tool_calls": [{"index": 0, "id": "x", "function": {"name": "read_file", "arguments": "{\"path\":"}},
                                       {"index": 1, "id": "y", "function": {"name": "read_file", "arguments": "{\"path\":"}}]})",
            R"({"tool_calls": [{"index": 0, "function": {"arguments": "\"a\"}"}}]})",
            R"({"tool_calls": [{"function": {"arguments": "\"b\"}"}}]})"})},
  }));
  INFO(server);
  const Quirky stage({step, says("ok")});
  CHECK(stage.succeeds().empty());
  CHECK(stage.model.last_seen().results == Strings{"1\tA\n", "1\tB\n"});
  CHECK(stage.last_sent("/messages/3/tool_call_id") != stage.last_sent("/messages/4/tool_call_id"));
  CHECK(stage.last_sent("/messages/3/tool_call_id") != R"("")");
  CHECK_THAT(stage.last_sent("/messages/2/tool_calls/0/function/arguments"), StartsWith("\"{"));
}

TEST_CASE("odd streams give a plain answer", "[model]") {
  const std::string stop = chunk("{}", R"("stop")");
  const auto [server, bytes] = GENERATE_COPY(table<std::string, std::string>({
      {"Ollama, an empty finish reason",
       frames({chunk(R"({"content": "o"})", R"("")"), chunk(R"({"content": "k"})", R"("")"), stop})},
      {"OpenRouter, comments", ": OPENROUTER PROCESSING\n\n: OPENROUTER PROCESSING\n\n" +
                                   frames({chunk(R"({"content": "ok"})"), stop})},
      {"Mistral, content in parts",
       frames({chunk(R"({"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]},
                                     {"type": "text", "text": "ok"}]})"),
               stop})},
      {"Azure, chunks with no choice or no delta",
       frames({R"({"choices": [], "prompt_filter_results": []})", chunk(R"({"content": "ok"})"), stop,
               R"({"choices": [{"finish_reason": null, "content_filter_results": {}}]})", "[DONE]"})},
      {"CRLF, and no blank line at the end",
       replace_all(frames({chunk(R"({"content": "ok"})")}), "\n", "\r\n") + "data:" + stop},
  }));
  INFO(server);
  CHECK(Quirky({streams(bytes)}).succeeds().empty());
}

TEST_CASE("every request has the shape that the strictest servers want", "[model]") {
  const Quirky stage({calls("read_file", R"({"path": "a)"), says("ok")});
  stage.write("AGENTS.md", "Be brief.\n");
  stage.succeeds({"--system", "Be kind."});
  CHECK(stage.last_sent("/messages/0/role") == R"("system")");
  CHECK_THAT(stage.model.last_seen().system, Contains("Be brief.") && Contains("Be kind."));
  CHECK(stage.last_sent("/messages/1/role") == R"("user")");
  CHECK(stage.last_sent("/messages/2/content") == R"("")");
  CHECK(stage.last_sent("/messages/2/tool_calls/0/function/arguments") == R"("{}")");
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains("JSON"));
  for (size_t tool = 0; tool < stage.model.last_seen().tools.size(); ++tool) {
    const std::string parameters = concat("/tools/", tool, "/function/parameters");
    CHECK(stage.last_sent(parameters + "/type") == R"("object")");
    CHECK_THAT(stage.last_sent(parameters + "/properties"), StartsWith("{"));
  }
  stage.succeeds({"--disabled-tools", "*", "--max-tokens", "5000"});
  CHECK(stage.model.last_seen().max_output > 0);
  for (const char* field :
       {"/tools", "/tool_choice", "/store", "/max_completion_tokens", "/prompt_cache_key"})
    CHECK(stage.last_sent(field) == "absent");
}

TEST_CASE("a schema for the answer is checked here, not asked of the server", "[model]") {
  const Quirky stage({says("[]"), says("{}")});
  stage.write("schema.json", R"({"type": "object"})");
  CHECK(stage.exec({"--output-schema", "schema.json", "go"}).out == "{}\n");
  CHECK(stage.last_sent("/response_format") == "absent");
  CHECK(stage.last_sent("/tool_choice") == "absent");
}

TEST_CASE("reasoning is sent back under the name that it came with", "[model]") {
  const auto [deltas, pointer, json] = GENERATE(table<Strings, std::string, std::string>({
      {{R"({"reasoning_content": "", "reasoning": "h"})", R"({"reasoning": "m"})"}, "/reasoning", R"("hm")"},
      {{R"({"reasoning_content": "hm", "reasoning": "hm"})"}, "/reasoning_content", R"("hm")"},
      {{R"({"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "h"}]})",
        R"({"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "m", "signature": "s"}]})",
        R"({"reasoning_details": [{"type": "reasoning.encrypted", "index": 0, "data": "x"}]})"},
       "/reasoning_details",
       R"([{"type": "reasoning.text", "index": 0, "text": "hm", "signature": "s"},
           {"type": "reasoning.encrypted", "index": 0, "data": "x"}])"},
      {{reading("b", R"("id": "", "extra_content": {"google": {"thought_signature": "s"}})")},
       "/tool_calls/0/extra_content",
       R"({"google": {"thought_signature": "s"}})"},
  }));
  Strings turn = deltas;
  turn.push_back(reading("a", R"("id": "x")"));
  const Quirky stage({chat_stream(turn), says("ok")});
  stage.succeeds();
  CHECK(stage.last_sent("/messages/2" + pointer) == part_of(json, ""));
}

TEST_CASE("a complaint that has a remedy is met once, and the remedy is kept", "[model]") {
  const auto [complaint, reasoning, pointer,
              after] = GENERATE(table<Step, std::string, std::string, std::string>({
      {fails(400, error_body("The `reasoning_content` in the thinking mode must be passed back to the API.")),
       "", "/messages/2/reasoning_content", R"("")"},
      {fails(400, error_body("'messages.2' : property 'reasoning_content' is unsupported")), "hm",
       "/messages/2/reasoning_content", "absent"},
      {fails(422,
             R"({"message": {"detail": [{"type": "extra_forbidden", "loc": ["body", "stream_options"]}]}})"),
       "", "/stream_options", "absent"},
      {fails(400, error_body("1 validation error\nstream_options\n  Extra inputs are not permitted")), "",
       "/stream_options", "absent"},
      {fails(400,
             "[" + error_body("Function call is missing a thought_signature in functionCall parts.") + "]"),
       "", "/messages/2/tool_calls/0/extra_content/google/thought_signature",
       R"("skip_thought_signature_validator")"},
  }));
  const Quirky stage({plays({.calls = {{"read_file", R"({"path": "a"})"}}, .reasoning = reasoning}),
                      complaint, calls("read_file", R"({"path": "b"})"), says("ok")});
  CHECK_THAT(stage.succeeds({"--max-retries", "0"}), Contains("; trying again, "));
  CHECK(sent(stage.model, 1, pointer) != after);
  CHECK(sent(stage.model, 2, pointer) == after);
  CHECK(sent(stage.model, 3, pointer) == after);
}

TEST_CASE("a complaint that its remedy doesn't cure ends the run", "[model]") {
  const Quirky stage({fails(400, error_body("stream_options is not supported"))});
  CHECK_THAT(stage.exec({"go"}), Exits(3));
  CHECK(stage.model.request_count() == 2);
}

TEST_CASE("a word that merely holds a field's name drops nothing", "[model]") {
  const Stage stage({fails(400, error_body("Unknown error: could not restore the model"))}, Api::responses);
  CHECK_THAT(stage.exec({"go"}), Exits(3));
  CHECK(stage.model.request_count() == 1);
}

TEST_CASE("Mistral gets ids of nine letters and digits, the same each time", "[model]") {
  const Quirky stage(
      {calls("read_file", R"({"path": "a"})"),
       fails(400,
             R"({"message": "Tool call id was call_1_0 but must be a-z, A-Z, 0-9, with a length of 9."})"),
       calls("read_file", R"({"path": "b"})"), says("ok")});
  stage.succeeds();
  CHECK_THAT(stage.last_sent("/messages/3/tool_call_id"), Catch::Matches("\"[A-Za-z0-9]{9}\""));
  CHECK(stage.last_sent("/messages/3") == sent(stage.model, 2, "/messages/3"));
}

TEST_CASE("an output limit that doesn't fit the window is lowered for that turn alone", "[model]") {
  const Quirky stage(
      {fails(400,
             R"({"message": "This model's maximum context length is 8192 tokens. However, you requested )"
             R"(9000 tokens (1000 in the messages, 8000 in the completion)."})"),
       calls("read_file", R"({"path": "a"})"), says("ok")});
  stage.configure(R"({"models": [{"id": "mock", "maxOutput": 8000}]})");
  stage.succeeds();
  CHECK(stage.model.seen(0).max_output == 8000);
  CHECK(stage.model.seen(1).max_output == 2000);
  CHECK(stage.model.seen(2).max_output == 8000);
}

TEST_CASE("an output limit that the server objects to is lowered or renamed for good", "[model]") {
  const Quirky stage(
      {fails(400, error_body("'max_tokens' is not supported. Use 'max_completion_tokens' instead.")),
       fails(400, error_body("max_completion_tokens must be at most 4096")),
       calls("read_file", R"({"path": "a"})"), says("ok")});
  stage.configure(R"({"models": [{"id": "mock", "maxOutput": 8000}]})");
  stage.succeeds();
  CHECK(stage.last_sent("/max_completion_tokens") == "2000");
}

TEST_CASE("each server's errors are read for what they mean", "[model]") {
  const std::string too_long = "does not fit the model's window";
  const std::string overflow =
      R"({"code": 400, "type": "exceed_context_size_error", "message": "try increasing it"})";
  const auto [server, step, status, complaint] = GENERATE_COPY(table<std::string, Step, int, std::string>({
      {"Ollama", streams(frames({chunk(R"({"content": "o"})", R"("")")})), 75, "ended before the answer did"},
      {"llama.cpp", streams("error: {\"code\": 500, \"message\": \"no slot\"}\n\n"), 75, "no slot"},
      {"llama.cpp", fails(400, R"({"error": )" + overflow + "}"), 4, too_long},
      {"llama.cpp", fails(500, error_body("Context size has been exceeded.")), 4, too_long},
      {"llama.cpp", streams("error: " + overflow + "\n\n"), 4, too_long},
      {"llama.cpp", fails(500, error_body("tools param requires --jinja flag")), 3, "--jinja"},
      {"vLLM", fails(400, R"({"message": "auto tool choice requires --enable-auto-tool-choice"})"), 3,
       "--enable-auto-tool-choice"},
      {"LM Studio", fails(400, R"({"error": "No models loaded"})"), 3, "HTTP 400: No models loaded"},
      {"LM Studio", fails(400, R"({"error": "The number of tokens is greater than the context length"})"), 4,
       too_long},
      {"LM Studio", streams(frames({"[DONE]"})), 4, "may not fit the window"},
      {"LM Studio", chat_stream({}), 4, "may not fit the window"},
      {"LM Studio", says("<tool_call>\n{\"name\": \"read_file\"}\n</tool_call>"), 4, "tool call as text"},
      {"OpenRouter",
       streams(frames({R"({"error": {"code": 502, "message": "Provider error", "metadata": {"raw": "down"}},
                                         "choices": [{"finish_reason": "error"}]})"})),
       75, "Provider error: down"},
      {"OpenRouter",
       streams(frames(
           {R"({"choices": [{"finish_reason": "error", "error": {"code": 402, "message": "no credit"}}]})"})),
       3, "no credit"},
      {"Groq", fails(413, error_body("Too large on tokens per minute (TPM): Limit 6000, Requested 9000")), 3,
       "Requested 9000"},
      {"Groq",
       fails(413, error_body("Reached on tokens per minute (TPM): Limit 6000, Used 5000, Requested 2000")),
       75, "TPM"},
      {"Groq", fails(400, error_body("Please reduce the length of the messages.")), 4, too_long},
      {"Mistral", fails(400, R"({"message": "Prompt contains 40000 tokens, too large for model"})"), 4,
       too_long},
      {"xAI", fails(400, error_body("This model's maximum prompt length is 131072 but the request has more")),
       4, too_long},
      {"Kimi", fails(400, error_body("Your request exceeded model token limit: 262144")), 4, too_long},
      {"Z.ai", fails(429, R"({"error": {"code": "1113", "message": "Insufficient balance"}})"), 3, "balance"},
      {"Mistral", fails(422, R"({"message": {"detail": "bad body"}})"), 3, "bad body"},
      {"Gemini", fails(400, "[" + error_body("wrapped up") + "]"), 3, "HTTP 400: wrapped up"},
  }));
  INFO(server);
  const Result result = Quirky({step}).exec({"--max-retries", "0", "go"});
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(result.err, Contains(complaint));
  CHECK(result.out.empty());
}

TEST_CASE("a botched call is asked for again, twice at most", "[model]") {
  const Step slip = GENERATE(
      fails(
          400,
          R"({"error": {"code": "tool_use_failed", "message": "Failed", "failed_generation": "context size"}})"),
      says("Let me look. <tool_call>{\"name\": \"read_file\"}</tool_call>"));
  Quirky({slip, slip, says("ok")}).succeeds();
  CHECK_THAT(Quirky({slip, slip, slip, says("ok")}).exec({"go"}), Exits(4));
}

TEST_CASE("an answer about call markup is an answer", "[model]") {
  const std::string answer = "Qwen writes `<tool_call>`:\n```\n<tool_call>\n{}\n```\n";
  CHECK(Quirky({says(answer)}).exec({"go"}).out == answer);
}

TEST_CASE("a prompt that the server cut without a word gets a warning", "[model]") {
  const Quirky stage(
      {plays({.text = "ok", .prompt_tokens = 4096}), plays({.text = "ok", .prompt_tokens = 12'000})});
  stage.write("long", std::string(50'000, 'x'));
  CHECK_THAT(stage.succeeds({"-f", "long"}), Contains("counted 4096 tokens") && Contains("contextWindow"));
  CHECK(stage.succeeds({"-f", "long"}).empty());
}

TEST_CASE("counts are read past the finish, in each server's own terms", "[model]") {
  const auto [usage, pointer, count] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 405})", "/completionTokens", "305"},
      {R"({"prompt_tokens": 100, "completion_tokens": 5, "prompt_cache_hit_tokens": 64})",
       "/cachedInputTokens", "64"},
      {R"({"prompt_tokens": 100, "prompt_tokens_details": {"cache_write_tokens": 30}})", "/cacheWriteTokens",
       "30"},
      {R"({"completion_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 7}})",
       "/reasoningTokens", "7"},
  }));
  const Quirky stage(
      {streams(frames({chunk(R"({"content": "ok"})", R"("stop")"), R"({"usage": )" + usage + "}"}))});
  CHECK(event_parts(stage.exec({"-o", "stream-json", "go"}).out, "usage", pointer) == Strings{count});
}

}  // namespace
}  // namespace zero::test
