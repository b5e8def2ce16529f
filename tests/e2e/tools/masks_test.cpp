#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

const std::string key_of_known_form = concat("ghp_", "a1B2c3d4E5f6g7H8i9J0k1L2m3N4o5P6q7R8");

/// All that the run printed, logged and sent to the model.
std::string traces_of(const Stage& stage, const Result& result) {
  return concat(result.out, result.err, stage.shell("find ~ -name '*.jsonl' -exec cat {} +").out,
                stage.model.all_sent());
}

TEST_CASE("a key that colours split does not reach the model", "[mask][exec]") {
  const std::string search = "grep --color=always -e E5f6 -e from- app.log";
  const bool is_piped = GENERATE(false, true);
  Stage stage({runs(is_piped ? "true" : search), says("ok")});
  stage.write("app.log", concat("a ", key_of_known_form, "\nb from-env-111\n"));
  stage.environment.set("SERVICE_TOKEN", "from-env-111");
  const Result result =
      stage.shell(concat(is_piped ? search + " | " : "", "zero exec task --skip-permissions-unsafe"));
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(traces_of(stage, result),
             Contains("a [REDACTED]") && !Contains("i9J0k1") && !Contains("env-111"));
}

TEST_CASE("zero redact masks a key that colours split, and keeps the colours", "[mask][redact]") {
  const Scratch scratch;
  const std::string text = concat("\x1b[1mkey\x1b[m ", key_of_known_form.substr(0, 9), "\x1b[31m",
                                  key_of_known_form.substr(9), "\x1b[m \x1b]0;title\a end\n");
  CHECK(scratch.zero({"redact"}, text).out ==
        "\x1b[1mkey\x1b[m [REDACTED]\x1b[31m\x1b[m \x1b]0;title\a end\n");
}

TEST_CASE("a copied mask reaches the disk as the secret, and the secret goes nowhere else", "[mask][exec]") {
  const std::string line = "token = [REDACTED]";
  Stage stage({calls("read_file", R"({"path": "a.ini"})"),
               calls("write_file", concat(R"({"path": "b.ini", "content": ")", line, R"(\n"})")),
               runs(concat("echo '", line, "' | tee c.ini")),
               calls("exec_command", concat(R"({"cmd": "echo )", line, R"( > d.ini"})")), says("ok")});
  const std::string content = concat("token = ", key_of_known_form, "\n");
  stage.write("a.ini", content);
  const Result result = stage.exec({"task", "--skip-permissions-unsafe", "-v", "-o", "stream-json"});
  CHECK_THAT(result, Exits(0));
  for (const char* path : {"b.ini", "c.ini", "d.ini"}) CHECK(stage.read(path) == content);
  CHECK_THAT(traces_of(stage, result), Contains(line) && !Contains(key_of_known_form));
}

TEST_CASE("after a resume a copied mask is refused until its source has been read again", "[mask][exec]") {
  const Step reads = calls("read_file", R"({"path": "a.py"})");
  const Step copies =
      calls("write_file", R"json({"path": "b.py", "content": "fetch(\"[REDACTED]\", 3)\n"})json");
  const Stage stage({reads, says("read"), copies, reads, copies, says("ok")});
  const std::string content = concat("fetch(\"", key_of_known_form, "\", 3)\n");
  stage.write("a.py", content);
  REQUIRE_THAT(stage.exec({"-n", "look"}), Exits(0));
  stage.exec({"-n", "--continue", "--auto", "low", "copy"});
  CHECK_THAT(stage.model.last_seen().results.at(1), Contains("read its source again"));
  CHECK(stage.read("b.py") == content);
}

}  // namespace
}  // namespace zero::test
