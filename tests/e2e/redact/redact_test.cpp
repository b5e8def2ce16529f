#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("redact knows the environment and the workspace's secret files", "[mask][redact]") {
  Scratch scratch;
  scratch.environment.set("SERVICE_TOKEN", "from-env-111");
  scratch.write("app/.env", replace_all("PORT=3000\nDB_PASSWORD=from-file-222\nDEBUG=1\n", "\n",
                                        GENERATE("\n", "\r\n", "\r")));
  scratch.write(".env.example", "DB_PASSWORD=example-333\n");
  const Result result = scratch.zero({"redact"}, "from-env-111 from-file-222 example-333 PORT=3000");
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "[REDACTED] [REDACTED] example-333 PORT=3000");
  CHECK(result.err.empty());
}

TEST_CASE("redact knows the keys in the config, whatever their form", "[mask][redact]") {
  Scratch scratch;
  scratch.environment.set("ODD_NAME", "from-env-111");
  scratch.write(scratch.home / ".config/zero/config.json", R"({"providers": [
      {"name": "groq", "apiKey": "from-config-222"}, {"name": "openai", "apiKeyEnv": "ODD_NAME"}]})");
  scratch.environment.set("ZERO_PROVIDER_COMMAND",
                          R"(printf '{"name": "anthropic", "apiKey": "from-command-%d"}' 333)");
  const Result result = scratch.zero({"redact"}, "from-env-111 from-config-222 from-command-333");
  CHECK(result.out == "[REDACTED] [REDACTED] [REDACTED]");
  CHECK(result.err.empty());
}

TEST_CASE("redact takes files, stdin and another workspace, and counts when asked", "[mask][redact]") {
  const Scratch scratch;
  scratch.write(scratch.root / "other/.env", "API_KEY=from-file-222\n");
  scratch.write("a.log", "a from-file-222\n");
  const Result result = scratch.zero({"redact", "-v", "-C", "../other", "a.log", "-"}, "b from-file-222\n");
  CHECK(result.out == "a [REDACTED]\nb [REDACTED]\n");
  CHECK(result.err == "zero: masked 2 secrets\n");
}

TEST_CASE("redact finds a secret file's value in what base64 makes of the file", "[mask][redact]") {
  const Scratch scratch;
  scratch.write(".env", concat("# ", std::string(40, '-'), "\nAPI_KEY=from-file-222\nPORT=3000\n"));
  CHECK_THAT(scratch.shell("base64 .env | zero redact").out, Contains("[REDACTED]"));
}

TEST_CASE("redact passes other bytes exactly", "[mask][redact]") {
  std::string bytes;
  for (size_t i = 0; i < 200 * KiB; ++i) bytes += static_cast<char>(i * 7 + i / 256);
  CHECK(Scratch().zero({"redact"}, bytes).out == bytes);
}

TEST_CASE("redact passes a line on before its input ends", "[mask][redact]") {
  const Result result =
      Scratch().shell("coproc zero redact; echo ready >&${COPROC[1]}; head -n 1 <&${COPROC[0]}");
  CHECK(result.out == "ready\n");
}

TEST_CASE("a FIFO or a huge file with a secret's name doesn't stop redact", "[mask][redact]") {
  const Scratch scratch;
  scratch.write("good.env", "API_KEY=from-file-222\n");
  const Result result =
      scratch.shell("mkfifo .env; truncate -s 1G huge.env; echo from-file-222 | zero redact");
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "[REDACTED]\n");
}

TEST_CASE("redact fails when it can't read or write", "[mask][redact]") {
  const Scratch scratch;
  const Result missing = scratch.zero({"redact", "absent.log"});
  CHECK_THAT(missing, Exits(2));
  CHECK_THAT(missing.err, Contains("cannot read absent.log"));
  CHECK_THAT(scratch.zero({"redact", "-C", "absent"}), Exits(2));
  CHECK_THAT(scratch.shell("echo text | zero redact > /dev/full"), Exits(1));
}

}  // namespace
}  // namespace zero::test
