#include "base/regex.hpp"
#include "support/check.hpp"
#include "support/paths.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

/// A run shows `sign` with the option and not without it, or the other way round.
struct Effect {
  std::string option;
  std::string value;
  std::string sign;
  Step first_turn = says("ok");
  std::string other_options;
};

std::vector<Effect> effects() {
  const Step reads_outside = calls("read_file", R"({"path": "../outside/file"})");
  const Step writes_outside = calls("write_file", R"({"path": "../outside/new", "content": ""})");
  const Step lists = calls("list_directory", "{}");
  const std::string unsafe = "--skip-permissions-unsafe";
  const std::string offers_grep = R"("name":"grep")";
  return {
      {"prompt", "piece", "task piece"},
      {"file", "../outside/file", "far away"},
      {"image", "dot.gif", "data:image/gif;base64,"},
      {"no-stdin", "", "<stdin>"},
      {"input-format", "stream-json", "status 2"},
      {"system", "'Be terse.'", "Be terse."},
      {"cwd", "../outside", R"(/outside\nOS)"},
      {"output-format", "json", R"("type":"final")"},
      {"output-schema", "schema", "does not fit"},
      {"verify", "false", "still fails", says("ok"), unsafe},
      {"verbose", "", "[zero]"},
      {"model", "another", R"("model":"another")"},
      {"provider", "anthropic", "status 3"},
      {"reasoning-effort", "high", R"("reasoning_effort":"high")"},
      {"replay", "turns", "as scripted"},
      {"auto", "low", R"("name":"edit_file")"},
      {"add-dir", "../outside", "Created", writes_outside, "--auto low"},
      {"read-dir", "../outside", "far away", reads_outside, "--deny bash"},
      {"allow-secret", ".env", "REDACTED_BY_ZERO", calls("read_file", R"({"path": ".env"})")},
      {"protect", "new", "Created", calls("write_file", R"({"path": "new", "content": ""})"), "--auto low"},
      {"env", "COLOUR", "mauve", runs("echo $COLOUR"), unsafe},
      {"allow", "write_file", "Created", calls("write_file", R"({"path": "new", "content": ""})")},
      {"deny", "'gr*'", offers_grep},
      {"enabled-tools", "glob", offers_grep},
      {"disabled-tools", "glob,grep", offers_grep},
      {"list-tools", "", R"("messages")"},
      {"trust-project", "", "not trusted"},
      {"skip-permissions-unsafe", "", "level high, no sandbox", says("ok"), "-v"},
      {"max-turns", "1", "status 4", lists},
      {"max-tokens", "10", "status 6"},
      {"max-cost", "0.000001", "status 6"},
      {"timeout", "20ms", "status 6", runs("sleep 0.1"), unsafe},
      {"max-retries", "0", "status 75", fails(503, "", {{"Retry-After", "0"}})},
  };
}

/// All that can be seen of a run.
std::string trace_of(const Effect& effect, const std::string& option) {
  Stage stage({effect.first_turn, says("ok")});
  stage.environment.set("COLOUR", "mauve");
  stage.configure(R"({"models": [{"id": "mock", "inputPrice": 1, "outputPrice": 1}]})");
  stage.write("../outside/file", "far away\n");
  stage.write("dot.gif", "GIF89a......");
  stage.write("schema", "{}");
  stage.write("turns", R"({"text": "as scripted"})");
  stage.write(".env", "API_KEY=from-file-222\n");
  stage.write(".zero/commands/review.md", "Review it.\n");
  const Result result =
      stage.shell(concat("zero exec task ", effect.other_options, " ", option, " <<< piped"));
  return concat("status ", result.status, "\n", result.out, result.err, stage.model.all_sent());
}

TEST_CASE("each of these options changes what a run does", "[exec]") {
  for (const Effect& effect : effects()) {
    const std::string with = trace_of(effect, concat("--", effect.option, " ", effect.value));
    const std::string without = trace_of(effect, "");
    INFO(effect.option << "\n" << with.substr(0, 500) << "\n" << without.substr(0, 500));
    CHECK_THAT(without, StartsWith("status 0") || StartsWith("status 5"));
    CHECK(contains(with, effect.sign) != contains(without, effect.sign));
  }
}

TEST_CASE("--impersonal leaves out the user's own instructions", "[exec]") {
  const Stage stage({says("ok")});
  stage.write(stage.home / ".config/zero/ZERO.md", "my own words");
  REQUIRE_THAT(stage.exec({"--impersonal", "hi"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().system, !Contains("my own words"));
}

TEST_CASE("each option in the help has its effect shown above, or is tested elsewhere", "[exec]") {
  const Scratch scratch;
  const std::vector<Effect> shown = effects();
  const Regex option_line("^  (?:-., |    )--([a-z-]+)");
  size_t options = 0;
  for (const std::string& line : split(scratch.zero({"exec", "--help"}).out, "\n")) {
    const std::optional<std::string_view> name = option_line.capture(line);
    if (!name) continue;
    ++options;
    if (std::ranges::find(shown, *name, &Effect::option) != shown.end()) continue;
    INFO("no test names --" << *name);
    CHECK_THAT(
        scratch.run({"grep", "-rqE", "--", concat("--", *name, "[\" =]"), source_directory() / "tests/e2e"}),
        Exits(0));
  }
  CHECK(options >= shown.size());
}

TEST_CASE("a request is small, and its system prompt and tools stay the same", "[exec]") {
  const Api api = GENERATE(from_range(all_apis));
  const auto [level, most] = GENERATE(table<std::string, size_t>({{"read", 6000}, {"low", 8000}}));
  const Stage stage({calls("list_directory", "{}"), says("ok")}, api);
  INFO(name_of(api) << " at " << level);
  REQUIRE_THAT(stage.exec({"--skip-permissions-unsafe", "--auto", level, "What is six times seven?"}),
               Exits(0));
  CHECK(stage.model.http().requests().at(0).body.size() < most);
  CHECK(stage.model.seen(0).system == stage.model.seen(1).system);
  CHECK(stage.model.seen(0).tools == stage.model.seen(1).tools);
}

}  // namespace
}  // namespace zero::test
