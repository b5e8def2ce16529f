// No key is accepted that does nothing: each is shown to change what a run sends, prints or does.
#include "config/keys.hpp"

#include <set>

#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

/// Keys that start like this are tested with the commands that use them.
constexpr std::string_view tested_elsewhere[]{"budget.",
                                              "retention.",
                                              "swarm.",
                                              "gateway.",
                                              "lsp.",
                                              "selfCorrect",
                                              "mcp.",
                                              "scan.",
                                              "web.",
                                              "tools.deferThreshold",
                                              "providers.apiKeyCommand",
                                              "fallback",
                                              "escalateTo",
                                              "tier",
                                              "providers.region",
                                              "providers.project",
                                              "providers.resource",
                                              "providers.organization",
                                              "providers.oauth.",
                                              "ask",
                                              "approvalTimeout",
                                              "policy.",
                                              "sandbox.allowRun",
                                              "sandbox.askRun",
                                              "sandbox.denyRun",
                                              "sandbox.allowNet",
                                              "sandbox.allowSockets",
                                              "sandbox.secrets",
                                              "sandbox.max",
                                              "sandbox.env",
                                              "sandbox.secretPaths",
                                              "sandbox.allowSecrets"};

/// The model writes a file in the workspace and one outside it, and answers with a thought in tags.
void answer(const HttpRequest& request, HttpConnection& connection) {
  const Seen seen = read_request(request);
  if (seen.user.at(0) == "outage") return fails_briefly(503)(request, connection);
  if (!seen.results.empty()) return says("<think>hm</think>ok")(request, connection);
  plays({.calls = {{"write_file", R"({"path": "inside", "content": ""})"},
                   {"write_file", R"({"path": "../tmp/outside", "content": ""})"}}})(request, connection);
}

class Trial : public Stage {
 public:
  Trial() : Stage({answer}) {
    for (const char* name : {"OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"}) environment.unset(name);
    environment.set("MY_KEY", "made-up-key-of-a-variable");
    write("dot.png", "\x89PNG\r\n\x1A\nxyz");
  }

  /// All that `zero ARGUMENTS` prints, sends and writes under this config, where @URL is the server's.
  std::string observe(const std::string& config, const std::string& arguments) const {
    configure(replace_all(config, "@URL", model.http().url()));
    const size_t earlier = model.request_count();
    const Result result = zero(split(arguments, " "));
    std::string seen = concat(result.out, result.err, "exit ", result.status, "\n");
    for (size_t i = earlier; i < model.request_count(); ++i) {
      const HttpRequest request = model.http().requests().at(i);
      seen += concat(request.target, "\n", request.body, "\n");
      for (const auto& [name, value] : request.headers) seen += concat(name, ": ", value, "\n");
    }
    for (const char* file : {"inside", "../tmp/outside"}) {
      if (std::filesystem::remove(work / file)) seen += concat("wrote ", file, "\n");
    }
    return seen;
  }
};

struct Effect {
  std::string key;
  std::string config;  ///< with @KEY where the key and its value go
  std::string value;
  std::string with;  ///< seen with the key, and not without it
  std::string arguments = "exec go";
  std::string without;  ///< the other way round, in place of `with`
};

std::vector<Effect> effects() {
  const std::string server = R"("baseURL": "@URL", "model": "m", "apiKey": "made-up-key-in-a-file")";
  const std::string providers = R"("providers": [{"name": "a", )" + server + "}]";
  const std::string top = "{@KEY" + providers + "}";
  const std::string provider = R"({"providers": [{@KEY"name": "a", )" + server + "}]}";
  const std::string bare = R"({"providers": [{@KEY"name": "a", "baseURL": "@URL"}]})";
  const std::string unplaced = R"({"providers": [{@KEY"name": "a"}]})";
  const std::string model = R"({"models": [{@KEY"id": "m"}], )" + providers + "}";
  const std::string priced = R"({"models": [{@KEY"id": "gpt-5.5"}]})";
  return {
      {"activeProvider", R"({@KEY"providers": [{"name": "a", "baseURL": "@URL/a", "model": "m"},
                                               {"name": "b", "baseURL": "@URL/b", "model": "m"}]})",
       R"("b")", "/b/chat"},
      {"autonomy", top, R"("low")", "wrote inside"},
      {"maxTurns", top, "1", "the limit of 1 turn"},
      {"maxRetries", top, "1", "(tried 2 times)", "exec outage"},
      {"reasoningEffort", top, R"("xhigh")", R"("reasoning_effort":"xhigh")"},
      {"sandbox.enabled", R"({"sandbox": {@KEY"additionalWriteRoots": []}})", "false", "cannot be false",
       "config"},
      {"sandbox.additionalWriteRoots", R"({"sandbox": {@KEY"enabled": true}, )" + providers + "}",
       R"(["../tmp"])", "wrote ../tmp/outside", "exec --auto low go"},
      {"providers.name", "{\"providers\": [{@KEY" + server + "}]}", R"("mine")", "/chat/completions",
       "exec --provider mine go"},
      {"providers.description", provider, R"("under the desk")", "under the desk", "providers"},
      {"providers.model", bare, R"("qwen")", R"("model":"qwen")"},
      {"providers.contextWindow", replace_all(provider, "@KEY", R"(@KEY"apiFormat": "messages", )"), "40000",
       R"("max_tokens":10000)"},
      {"providers.parseThinkTags", provider, "false", "<think>hm</think>ok\n"},
      {"providers.providerKind", provider, R"("anthropic-compatible")", "/v1/messages"},
      {"providers.catalogID", bare, R"("groq")", R"("model":"openai/gpt-oss-120b")"},
      {"providers.baseURL", unplaced, R"("@URL/mine")", "/mine", "providers"},
      {"providers.apiFormat", provider, R"("responses")", "/responses"},
      {"providers.omitFields", provider, R"(["stream_options"])", "", "exec go", "stream_options"},
      {"providers.apiKey", bare, R"("made-up-key")", "authorization: Bearer made-up-key\n", "exec -m m go"},
      {"providers.apiKeyEnv", bare, R"("MY_KEY")", "authorization: Bearer made-up-key-of-a-variable",
       "exec -m m go"},
      {"providers.authHeader", provider, R"("api-key")", "api-key: made-up-key-in-a-file"},
      {"providers.authScheme", provider, R"("Token")", "authorization: Token made-up-key-in-a-file"},
      {"providers.authHeaderValue", provider, R"("Basic bWFkZTp1cA==")", "authorization: Basic bWFkZTp1cA=="},
      {"providers.customHeaders", provider, R"({"X-Team": "ops"})", "x-team: ops"},
      {"models.id", R"({"models": [{@KEY"vision": true}]})", R"("my-model")", "my-model", "models"},
      {"models.aliases", model, R"(["short"])", R"("model":"m")", "exec -m short go"},
      {"models.contextWindow", model, "77777", "77777", "models"},
      {"models.maxOutput", model, "777", R"("max_tokens":777)"},
      {"models.vision", model, "false", "", "exec --image dot.png go", "image_url"},
      {"models.inputPrice", priced, "7.77", R"("inputPrice": 7.77)", "models --json"},
      {"models.cacheReadPrice", priced, "7.77", R"("cacheReadPrice": 7.77)", "models --json"},
      {"models.cacheWritePrice", priced, "7.77", R"("cacheWritePrice": 7.77)", "models --json"},
      {"models.outputPrice", priced, "7.77", R"("outputPrice": 7.77)", "models --json"},
  };
}

TEST_CASE("every config key has an effect", "[config]") {
  const Trial trial;
  for (const Effect& effect : effects()) {
    INFO(effect.key);
    const std::string member = concat('"', split(effect.key, ".").back(), "\": ", effect.value, ", ");
    const std::string with = trial.observe(replace_all(effect.config, "@KEY", member), effect.arguments);
    const std::string without = trial.observe(replace_all(effect.config, "@KEY", ""), effect.arguments);
    const std::string& sign = effect.with.empty() ? effect.without : effect.with;
    CHECK_THAT(effect.with.empty() ? without : with, Contains(sign));
    CHECK_THAT(effect.with.empty() ? with : without, !Contains(sign));
  }
}

TEST_CASE("no config key is left out of that test", "[config]") {
  std::set<std::string> tested;
  for (const Effect& effect : effects()) tested.insert(effect.key);
  for (const config::ConfigKey& key : config::keys()) {
    const std::string path =
        replace_all(config::Setting{key.section, "", std::string(key.name)}.path(), "..", ".");
    INFO(path);
    const auto starts_path = [&](std::string_view start) { return path.starts_with(start); };
    CHECK((tested.contains(path) || std::ranges::any_of(tested_elsewhere, starts_path)));
  }
}

}  // namespace
}  // namespace zero::test
