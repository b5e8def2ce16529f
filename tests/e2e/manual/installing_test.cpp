#include <nlohmann/json.hpp>
#include "base/json.hpp"
#include "base/regex.hpp"
#include "hooks/events.hpp"
#include "os/file.hpp"
#include "support/check.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

TEST_CASE("completions/ holds what the binary prints", "[manual]") {
  const std::string shell = GENERATE("bash", "zsh", "fish");
  INFO("to mend it: zero completions " << shell << " >completions/zero." << shell);
  const Result printed = Scratch().zero({"completions", shell});
  REQUIRE_THAT(printed, Exits(0));
  CHECK((printed.out == os::read_named_input(source_directory() / "completions" / ("zero." + shell), MiB)));
  for (const hooks::EventSpec& event : hooks::events) CHECK(contains(printed.out, event.name));
}

TEST_CASE("the ids for completion are the newest first, with their titles masked", "[manual]") {
  Scratch scratch;
  CHECK(scratch.zero({"completions", "sessions"}).out.empty());
  scratch.write("turns", "{\"text\":\"ok\"}\n");
  for (const char* id : {"older", "newer"}) {
    REQUIRE_THAT(scratch.zero({"exec", "--replay", "turns", "--init-session-id", id, "use\tq81Zk40vLw7x"}),
                 Exits(0));
  }
  scratch.environment.set("DB_PASSWORD", "q81Zk40vLw7x");
  CHECK(scratch.zero({"completions", "sessions"}).out ==
        "last\tthe newest session\nnewer\tuse [REDACTED]\nolder\tuse [REDACTED]\n");
  CHECK_THAT(scratch.zero({"completions", "zhs"}).err, Contains("did you mean 'zsh'"));
}

TEST_CASE("--install links each command, and keeps what is not its own", "[manual]") {
  const Scratch scratch;
  scratch.write("taken/zero-cron", "mine");
  const Result refused = scratch.zero({"--install", "taken"});
  CHECK_THAT(refused, Exits(1));
  CHECK_THAT(refused.err, Contains("taken/zero-cron is there already"));
  CHECK(scratch.read("taken/zero-cron") == "mine");
  CHECK(!scratch.exists("taken/zero-exec"));
  CHECK_THAT(scratch.zero({"--install", "taken/zero-cron"}).err,
             Contains("cannot make links in taken/zero-cron"));
  CHECK_THAT(scratch.zero({"--install"}), Exits(2));

  const Result linked = scratch.shell(R"(set -e
    mkdir 'a bin'; ln -s /gone/zero 'a bin/zero-cron'
    zero --install 'a bin'; zero --install 'a bin'; 'a bin/zero-cron' next @daily --tz UTC --from 2030-01-01T01:00:00Z -n 1)");
  CHECK_THAT(linked, Exits(0));
  CHECK_THAT(linked.out, Contains("2030-01-02"));
}

TEST_CASE("links beside the binary move with it", "[manual]") {
  CHECK_THAT(Scratch()
                 .shell(R"sh(mkdir here; cp "$(command -v zero)" here; here/zero --install here; mv here there
    there/zero-version)sh")
                 .out,
             StartsWith("zero "));
}

TEST_CASE("the version names the commit and the TLS library", "[manual]") {
  const Scratch scratch;
  const std::string line = scratch.zero({"--version"}).out;
  CHECK(Regex(R"(^zero [0-9.]+ \(commit ([0-9a-f]{12,}(-dirty)?|unknown), mbedTLS [0-9.]+\)\n$)")
            .found_in(line));
  const Json parts = json::parse(scratch.zero({"version", "--json"}).out);
  CHECK(line == concat("zero ", json::text(parts, "version"), " (commit ", json::text(parts, "commit"), ", ",
                       json::text(parts, "tls"), ")\n"));
}

}  // namespace
}  // namespace zero::test
