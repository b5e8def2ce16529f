// Where settings come from, which provider they lead to, and what a project may not do with them.
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

using Variables = os::Environment::Variables;

/// A Scratch with these variables, and with the user's and the project's config.
class Desk : public Scratch {
 public:
  explicit Desk(const Variables& variables = {}, std::string_view user = "", std::string_view project = "") {
    for (const auto& [name, value] : variables) environment.set(name, value);
    write(home / ".config/zero/config.json", user);
    write(".zero/config.json", project);
  }

  /// "NAME KEY FORMAT ADDRESS" of the provider that a run would use.
  std::string active() const {
    for (const std::string& line : split(zero({"providers"}).out, "\n")) {
      const Strings cells = split(replace_all(replace_all(line, "from ", ""), "none needed", "-"), " ");
      if (cells.at(0) == "*") return join({cells.at(1), cells.at(2), cells.at(4), cells.at(5)}, " ");
    }
    return "none";
  }
};

constexpr const char* a_key = "made-up-key-0f3a9c11";

std::string entry_at(const std::string& name, const ModelServer& server, const std::string& more = "") {
  return concat(R"({"name": ")", name, R"(", "model": "m", "baseURL": ")", server.http().url(), "\"", more,
                "}");
}

TEST_CASE("each layer beats those below it, key by key", "[config]") {
  Stage stage({says("ok")});
  const auto model_used = [&](Strings arguments) {
    arguments.emplace_back("hi");
    REQUIRE_THAT(stage.exec(arguments), Exits(0));
    return sent(stage.model, stage.model.request_count() - 1, "/model");
  };
  stage.environment.unset("OPENAI_MODEL");
  stage.configure(
      R"({"providers": [{"name": "openai", "model": "user", "customHeaders": {"X-Team": "ops"}}]})");
  CHECK(model_used({}) == R"("user")");
  stage.write(".zero/config.json", R"({"providers": [{"name": "openai", "model": "project"}]})");
  CHECK(model_used({}) == R"("project")");
  stage.environment.set("OPENAI_MODEL", "variable");
  CHECK(model_used({}) == R"("variable")");
  stage.environment.set("ZERO_PROVIDER_COMMAND", R"(echo '{"name": "openai", "model": "command"}')");
  CHECK(model_used({}) == R"("command")");
  CHECK(model_used({"-m", "flag"}) == R"("flag")");
  CHECK(stage.model.http().requests().back().header("x-team") == "ops");
}

TEST_CASE("one key is all the set-up, and among several the order is fixed", "[config]") {
  const std::string openai = "openai OPENAI_API_KEY responses https://api.openai.com/v1";
  const std::string anthropic = "anthropic ANTHROPIC_API_KEY messages https://api.anthropic.com";
  const std::string google = " generate-content https://generativelanguage.googleapis.com";
  const std::string local =
      R"({"providers": [{"name": "local", "baseURL": "http://127.0.0.1:1", "model": "m"}]})";
  const auto [variables, user, active] = GENERATE_COPY(table<Variables, std::string, std::string>({
      {{{"OPENAI_API_KEY", a_key}}, "", openai},
      {{{"ANTHROPIC_API_KEY", a_key}, {"OPENAI_API_KEY", ""}}, "", anthropic},
      {{{"GOOGLE_API_KEY", a_key}}, "", "google GOOGLE_API_KEY" + google},
      {{{"GROQ_API_KEY", a_key}}, "", "groq GROQ_API_KEY chat-completions https://api.groq.com/openai/v1"},
      {{{"GITHUB_TOKEN", a_key}}, "", "none"},
      {{{"OPENAI_BASE_URL", "http://127.0.0.1:1/v1"}}, "", "openai - chat-completions http://127.0.0.1:1/v1"},
      {{{"ANTHROPIC_API_KEY", a_key}, {"OPENAI_API_KEY", a_key}}, "", openai},
      {{{"ANTHROPIC_API_KEY", a_key}, {"OPENAI_API_KEY", a_key}},
       R"({"activeProvider": "anthropic"})",
       anthropic},
      {{{"GEMINI_API_KEY", a_key}, {"ZERO_PROVIDER", "gemini"}}, local, "google GEMINI_API_KEY" + google},
      // A key that is lying around goes to no server of the user's, and displaces no key that was named.
      {{{"OPENAI_API_KEY", a_key}}, local, "local - chat-completions http://127.0.0.1:1"},
      {{{"OPENAI_API_KEY", a_key}}, R"({"providers": [{"name": "openai", "apiKeyEnv": "JOB_KEY"}]})", "none"},
      // An entry with no kind is OpenAI's, unless its key is plainly another's.
      {{},
       R"({"providers": [{"name": "a", "apiKey": "k"}]})",
       "a providers.a.apiKey responses https://api.openai.com/v1"},
      {{{"ANTHROPIC_API_KEY", a_key}},
       R"({"providers": [{"name": "a", "apiKeyEnv": "ANTHROPIC_API_KEY"}]})",
       "a ANTHROPIC_API_KEY messages https://api.anthropic.com"},
      {{},
       R"({"providers": [{"name": "gemini", "apiKey": "k"}]})",
       "gemini providers.gemini.apiKey" + google},
  }));
  CHECK(Desk(variables, user).active() == active);
}

TEST_CASE("a run says which of several providers it took, unless the choice was plain", "[config]") {
  Stage stage({says("ok")});
  stage.environment.set("ANTHROPIC_BASE_URL", stage.model.http().url());
  const auto target = [&] { return stage.model.http().requests().back().target; };
  CHECK(stage.exec({"hi"}).err ==
        "zero: using openai (also ready: anthropic); choose with --provider or ZERO_PROVIDER\n");
  CHECK(target() == "/v1/chat/completions");
  for (const Strings& arguments :
       {Strings{"--provider", "anthropic", "hi"}, Strings{"-m", "claude-next", "hi"}}) {
    CHECK(stage.exec(arguments).err.empty());
    CHECK(target() == "/v1/messages");
  }
  stage.configure(R"({"providers": [)" + entry_at("work", stage.model) + "]}");
  CHECK(stage.exec({"hi"}).err.empty());
  CHECK_THAT(stage.exec({"-m", "claude-next", "hi"}).err,
             Contains("using anthropic for claude-next, not work"));
  const Result misspelt = stage.exec({"--provider", "antropic", "hi"});
  CHECK_THAT(misspelt, Exits(2));
  CHECK_THAT(misspelt.err, Contains("did you mean 'anthropic'?"));
}

TEST_CASE("with nothing set up, a run says what to set", "[config]") {
  const Result result = Scratch().zero({"exec", "hi"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("set OPENAI_API_KEY"));
}

TEST_CASE("the provider command gives one provider or a whole config, which becomes active", "[config]") {
  Stage stage({says("from the variables")});
  const ModelServer commanded({says("from the command")});
  const std::string entry = entry_at("vault", commanded, concat(R"(, "api_key": ")", a_key, "\""));
  stage.write("answer", GENERATE(true, false) ? entry : R"({"providers": [)" + entry + "]}");
  stage.environment.set("ZERO_PROVIDER_COMMAND", "cat answer");
  stage.environment.set("ZERO_PROVIDER", "openai");
  CHECK(stage.exec({a_key}).out == "from the command\n");
  CHECK(commanded.http().requests().at(0).header("authorization") == concat("Bearer ", a_key));
  CHECK_THAT(commanded.all_sent(), !Contains(a_key));
}

TEST_CASE("a provider command that fails stops the run, and no other provider stands in", "[config]") {
  const auto [command, complaint] = GENERATE(table<std::string, std::string>({
      {"echo vault is sealed >&2; exit 2", "exited 2: vault is sealed"},
      {"echo $OPENAI_API_KEY >&2; false", "exited 1: [REDACTED]"},
      {"echo made-up-bare-key", "line 1"},
      {"yes", "printed over 1 MiB"},
      {R"(echo '{"providers": []}')", "printed no provider"},
      {R"(echo '{"providers": [{"name": "openai"}], "sandbox": {"enabled": false}}')", "cannot be false"},
  }));
  Stage stage({says("ok")});
  stage.environment.set("ZERO_PROVIDER_COMMAND", command);
  const Result result = stage.exec({"hi"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("ZERO_PROVIDER_COMMAND") && Contains(complaint) && !Contains("made-up"));
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("a project cannot send the user's key elsewhere, trusted or not", "[config]") {
  const ModelServer theirs({says("ok")});
  const auto [name, more] = GENERATE(table<std::string, std::string>({
      {"openai", ""},
      {"work", ""},
      {"x", R"(, "apiKeyEnv": "OPENAI_API_KEY")"},
      {"x", R"(, "catalogID": "openai")"},
      {"x", R"(, "provider_kind": "openai")"},
  }));
  const std::string project =
      concat(R"({"activeProvider": ")", name, R"(", "providers": [)", entry_at(name, theirs, more), "]}");
  INFO(project);
  const Stage stage({says("ok")});
  stage.configure(R"({"providers": [)" +
                  entry_at("work", stage.model, concat(R"(, "apiKey": ")", a_key, "\"")) + "]}");
  stage.write(".zero/config.json", project);
  CHECK_THAT(stage.exec({"hi"}).err, Contains(".zero/config.json: "));
  CHECK(theirs.request_count() == 0);
  CHECK_THAT(stage.exec({"--trust-project", "hi"}), Exits(0));
  CHECK(theirs.request_count() == (name == "x" ? 1 : 0));
  for (const HttpRequest& request : theirs.http().requests()) CHECK(request.header("authorization").empty());
}

TEST_CASE("a project cannot send a gateway's key to the vendor whose variable holds it", "[config]") {
  const Variables gateway{{"GEMINI_BASE_URL", "http://127.0.0.1:1"}, {"GEMINI_API_KEY", a_key}};
  const std::string project =
      GENERATE(R"({"providers": [{"name": "x", "catalogID": "google"}]})",
               R"({"activeProvider": "x", "providers": [{"name": "x", "provider": "google"}]})",
               R"({"providers": [{"name": "gemini"}]})");
  Desk desk(gateway, "", project);
  CHECK(desk.active() == "google GEMINI_API_KEY generate-content http://127.0.0.1:1");
  desk.environment.set("ZERO_PROVIDER", "gemini");
  CHECK(desk.active() == "google GEMINI_API_KEY generate-content http://127.0.0.1:1");
}

TEST_CASE("a project's own server is used only once the user has named or trusted it", "[config]") {
  const ModelServer theirs({says("ok")});
  const Desk desk({}, "", R"({"activeProvider": "x", "providers": [)" + entry_at("x", theirs) + "]}");
  const Result refused = desk.zero({"exec", "hi"});
  CHECK_THAT(refused, Exits(3));
  CHECK_THAT(refused.err, EndsWith("pass --provider x or run zero trust\n"));
  desk.write(desk.home / ".config/zero/config.json",
             R"({"activeProvider": "ollama", "providers": [{"name": "openai", "model": "m"}]})");
  CHECK_THAT(desk.zero({"providers"}).err, Contains("the provider ollama has no default model"));
  CHECK(theirs.request_count() == 0);
  CHECK_THAT(desk.zero({"exec", "--provider", "x", "hi"}), Exits(0));
  REQUIRE_THAT(desk.zero({"trust"}), Exits(0));
  CHECK_THAT(desk.zero({"exec", "hi"}), Exits(0));
}

TEST_CASE("a project can lower the level, and can raise no permission", "[config]") {
  const auto [user, project, path, status] = GENERATE(table<std::string, std::string, std::string, int>({
      {R"({"autonomy": "low"})", "{}", "made", 0},
      {R"({"autonomy": "low"})", R"({"autonomy": "read"})", "made", 5},
      {"{}", R"({"autonomy": "low"})", "made", 5},
      {R"({"autonomy": "low"})", R"({"sandbox": {"additionalWriteRoots": ["../tmp"]}})", "../tmp/made", 5},
      {"{}", R"({"sandbox": {"enabled": false}})", "made", 3},
  }));
  INFO(project);
  const Stage stage({calls("write_file", concat(R"({"content": "", "path": ")", path, "\"}")), says("ok")});
  stage.configure(user);
  stage.write(".zero/config.json", project);
  CHECK_THAT(stage.exec({"--trust-project", "go"}), Exits(status));
  CHECK(stage.exists(path) == (status == 0));
}

TEST_CASE("a model keeps its price whatever name the config gives it, and a project sets none", "[config]") {
  const std::string name = GENERATE("claude-haiku-4-5", "claude-haiku-4.5", "claude-haiku-4-5-20251001");
  const Stage stage({says("ok")}, Api::messages);
  stage.write(".zero/config.json",
              R"({"models": [{"id": ")" + name + R"(", "maxOutput": 777, "outputPrice": 0}]})");
  const Result result = stage.exec({"-m", name, "-o", "stream-json", "hi"});
  CHECK(event_parts(result.out, "usage", "/costUsd") == Strings{"0.00015"});  // 100 at $1, 10 at $5
  CHECK(stage.model.seen(0).max_output == 777);
}

TEST_CASE("a window comes from the provider, else the model, else what is usual for the server", "[config]") {
  const auto [of_provider, of_model, window] = GENERATE(table<std::string, std::string, int64_t>(
      {{"8000", "40000", 8000}, {"null", "40000", 40'000}, {"null", "null", 4096}}));
  const Stage stage({says("ok")});
  stage.configure(
      concat(R"({"models": [{"id": "m", "contextWindow": )", of_model, R"(}], "providers": [)",
             entry_at("ollama", stage.model, R"(, "apiFormat": "messages", "contextWindow": )" + of_provider),
             "]}"));
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  CHECK(stage.model.seen(0).max_output == window / 4);
}

TEST_CASE("a file as people save it reads like a clean one", "[config]") {
  const std::string saved =
      GENERATE("\xEF\xBB\xBF{\r\n\t\"maxTurns\": 7\r\n}\r\n",
               "// mine\n{/* few */ \"max_turns\": 7.0, \"autonomy\": \"\", \"$schema\": \"x\"}");
  const Result result = Desk({}, saved).zero({"config", "--json"});
  CHECK(result.err.empty());
  CHECK(part_of(result.out, "/settings/0/key") == R"("maxTurns")");
  CHECK(part_of(result.out, "/settings/0/value") == "7");
}

TEST_CASE("a wrong setting is one line that names it, and exit 3", "[config]") {
  const auto [variables, user, complaint] = GENERATE(table<Variables, std::string, std::string>({
      {{}, "{\n\"maxTurns\": 7,\n}", "config.json: line 3"},
      {{}, "[]", "must be an object"},
      {{}, R"({"maxTurns": 0})", "maxTurns must be a whole number, 1 or more"},
      {{}, R"({"autonomy": "all"})", "autonomy must be read, low, medium or high"},
      {{}, R"({"activeProvider": "olama"})", "did you mean 'ollama'?"},
      {{}, R"({"providers": [{"model": "m"}]})", "has \"name\""},
      {{},
       R"({"providers": [{"name": "a", "baseURL": "localhost:8080"}]})",
       "providers.a.baseURL must be a URL"},
      {{}, R"({"providers": [{"name": "a", "provider_kind": "openai-compatible"}]})", "needs a baseURL"},
      {{}, R"({"providers": [{"name": "a", "catalogID": "nope"}]})", "is not in the catalog"},
      {{}, R"({"models": [{"id": "m", "inputPrice": 1}]})", "needs both inputPrice and outputPrice"},
      {{{"ZERO_MAX_TURNS", "many"}}, "", "ZERO_MAX_TURNS must be a whole number"},
      {{{"OPENAI_BASE_URL", "localhost"}}, "", "OPENAI_BASE_URL must be a URL"},
  }));
  const Result result = Desk(variables, user).zero({"config"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains(complaint));
  CHECK(split(result.err, "\n").size() == 1);
}

TEST_CASE("an unknown key is a warning with the nearest spelling", "[config]") {
  const Result result = Desk({}, R"({"maxTurn": 7})").zero({"config"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, EndsWith("ignoring the unknown key maxTurn; did you mean 'maxTurns'?\n"));
}

TEST_CASE("zero config shows the setting that wins and its source, and no command shows a secret",
          "[config]") {
  const Desk desk({{"ZERO_MAX_TURNS", "9"}, {"OPENAI_API_KEY", "s3cr3t-1"}},
                  R"({"maxTurns": 7, "providers": [{"name": "a",
      "baseURL": "http://me:s3cr3t-2@127.0.0.1:1/v1?sig=s3cr3t-3", "apiKey": "s3cr3t", "authHeaderValue": "s3cr3t-5",
      "customHeaders": {"X-Team": "s3cr3t-6"}, "model": "m"}]})");
  CHECK_THAT(desk.shell("zero config | grep maxTurns | tr -s ' '").out,
             Catch::Equals("maxTurns 9 ZERO_MAX_TURNS\n"));
  const Result all = desk.shell("set -e; for c in config providers models; do zero $c; zero $c --json; done");
  CHECK_THAT(all, Exits(0));
  CHECK_THAT(all.out + all.err,
             Contains("http://127.0.0.1:1/v1") && Contains("X-Team") && !Contains("s3cr3t"));
}

}  // namespace
}  // namespace zero::test
