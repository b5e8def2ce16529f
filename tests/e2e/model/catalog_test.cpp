// The built-in table of models, and its updates.
#include <nlohmann/json.hpp>

#include "config/models.hpp"
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

config::ModelInfo model_at(const std::string& provider, const std::string& name) {
  const config::Settings none;
  return config::find_model(none, name,
                            config::find_provider(config::providers(none), provider, Exit::usage, ""));
}

TEST_CASE("each provider's default model has a price", "[catalog]") {
  for (const config::CatalogProvider& row : config::catalog_providers()) {
    CAPTURE(row.id);
    CHECK((row.default_model.empty() || model_at(std::string(row.id), std::string(row.default_model)).price));
  }
}

TEST_CASE("a model is found however a cloud or a router spells it", "[catalog]") {
  const auto [provider, name, id, dollars] = GENERATE(table<std::string, std::string, std::string, double>({
      {"openrouter", "anthropic/claude-sonnet-5.5", "anthropic/claude-sonnet-5.5", 2},
      {"openrouter", "claude-sonnet-5-5", "anthropic/claude-sonnet-5.5", 2},
      {"openrouter", "gpt-6.2-sol", "openai/gpt-6.2-sol", 2},
      {"bedrock", "us.anthropic.claude-sonnet-5-5", "us.anthropic.claude-sonnet-5-5", 2.2},
      {"bedrock", "claude-haiku-4.5", "global.anthropic.claude-haiku-4-5-20251001-v1:0", 1},
      {"bedrock", "claude-sonnet-5-5", "global.anthropic.claude-sonnet-5-5", 2},
      {"vertex", "claude-sonnet-5-5@20270101", "claude-sonnet-5-5@20270101", 2},
      {"openai", "gpt-4.1-2025-04-14", "gpt-4.1-2025-04-14", 2},
      {"anthropic", "claude-haiku-4.5", "claude-haiku-4-5", 1},
  }));
  const config::ModelInfo model = model_at(provider, name);
  CHECK(model.id == id);
  CHECK(model.price.value().input == Money::from_dollars(dollars));
  CHECK(model.max_output > 0);
}

TEST_CASE("a local server's model gets no host's price, and keeps its name", "[catalog]") {
  for (const char* name : {"gpt-oss:120b", "openai/gpt-oss-120b", "kimi-k3", "sonnet"}) {
    CHECK(!model_at("ollama", name).price);
    CHECK(model_at("ollama", name).id == name);
  }
}

constexpr const char* newer_catalog = R"({"anthropic": {"models": {
  "claude-sonnet-10": {"tool_call": true, "limit": {"context": 900, "input": 800000, "output": 5000},
    "modalities": {"input": ["text"], "output": ["text"]}, "reasoning_options": [{"type": "effort", "values": ["low", "odd"]}],
    "cost": {"input": 3, "output": 9, "tiers": [{"tier": {"size": 1000}, "input": 6, "output": 9}]}},
  "claude-sonnet-11": {"tool_call": true, "status": "deprecated"}, "claude-sonnet-12": {"tool_call": false},
  "claude-sonnet-13\tx": {"tool_call": true}}}})";

TEST_CASE("models update takes a file or an address, and a bad catalog changes nothing", "[catalog]") {
  const Stage stage({says("ok")}, Api::messages);
  const HttpServer site(
      [](const HttpRequest&, HttpConnection& connection) { connection.respond(200, newer_catalog); });
  stage.write("api.json", newer_catalog);
  CHECK_THAT(stage.zero({"models", "update", GENERATE(true, false) ? site.url() : "api.json"}).out,
             Contains("Stored 1 model "));
  for (const char* bad : {"{}", "[1]", "<html>"}) {
    stage.write("bad.json", bad);
    CHECK_THAT(stage.zero({"models", "update", "bad.json"}), Exits(2));
  }
  const Json listed = json_from(stage, {"models", "--json"})["models"];
  const auto added = std::find_if(listed.begin(), listed.end(),
                                  [](const Json& model) { return model["id"] == "claude-sonnet-10"; });
  REQUIRE(added != listed.end());
  CHECK(*added ==
        json::parse(
            R"({"id": "claude-sonnet-10", "provider": "anthropic", "aliases": ["sonnet"], "vision": false,
    "contextWindow": 800000, "maxOutput": 5000, "efforts": ["low"], "tiers": ["standard"], "inputPrice": 3, "cacheReadPrice": 3,
    "cacheWritePrice": 3, "outputPrice": 9, "longPrompt": {"above": 1000, "inputPercent": 200, "outputPercent": 100}})"));
  CHECK_THAT(stage.exec({"-m", "sonnet", "--max-cost", "1", "go"}), Exits(0));
  CHECK(sent(stage.model, 0, "/model") == R"("claude-sonnet-10")");
  CHECK_THAT(stage.exec({"-m", "claude-opus-5", "--max-cost", "1", "go"}), Exits(0));
}

TEST_CASE("GitHub's token goes to no other provider now that its service has closed", "[catalog]") {
  Scratch scratch;
  scratch.environment.set("GITHUB_TOKEN", "made-up-token-123");
  scratch.write(scratch.home / ".config/zero/config.json",
                R"({"providers": [{"name": "github", "apiKeyEnv": "GITHUB_TOKEN"}]})");
  CHECK_THAT(scratch.zero({"providers"}).out, !Contains("GITHUB_TOKEN"));
  CHECK_THAT(scratch.zero({"exec", "--provider", "github", "go"}).err, Contains("has closed"));
}

TEST_CASE("OpenAI is told the organization and the project", "[catalog]") {
  Stage stage({says("ok")});
  stage.environment.set("OPENAI_ORG_ID", "org-1");
  stage.environment.set("OPENAI_PROJECT_ID", "proj-1");
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  CHECK(stage.model.http().requests().back().header("openai-organization") == "org-1");
  CHECK(stage.model.http().requests().back().header("openai-project") == "proj-1");
}

}  // namespace
}  // namespace zero::test
