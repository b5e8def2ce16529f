#include <nlohmann/json.hpp>
#include "support/check.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

Strings ids_from(const Scratch& scratch, Strings arguments) {
  arguments.insert(arguments.begin(), "sessions");
  arguments.emplace_back("--json");
  Strings ids;
  for (const Json& session : json_from(scratch, arguments)) ids.push_back(session["sessionId"]);
  return ids;
}

TEST_CASE("sessions are listed, searched, related and pruned", "[sessions]") {
  const Stage stage({says("The Backup failed (disk)."), says("fine"), says("fine"), fails(401)});
  install_sample(stage, "go-sessions");
  const std::string old = ids_from(stage, {}).at(0);
  stage.write("other/file", "");
  stage.exec({"--init-session-id", "top", "--job", "nightly", "why?"});
  stage.exec({"--init-session-id", "copy", "--fork", "top", "and?"});
  stage.exec({"--init-session-id", "kid", "--calling-session-id", "copy", "--calling-tool-use-id", "c1",
              "--depth", "1", "--tag", "t", "help"});
  stage.exec({"--init-session-id", "bad", "-C", "other", "x"});

  CHECK(ids_from(stage, {"list"}) == Strings{"bad", "kid", "copy", "top", old});
  CHECK(ids_from(stage, {"-n", "1"}) == Strings{"bad"});
  CHECK(ids_from(stage, {"-C", "other"}) == Strings{"bad"});
  CHECK(ids_from(stage, {"--status", "error"}) == Strings{"bad"});
  CHECK(ids_from(stage, {"--job", "nightly"}) == Strings{"copy", "top"});
  CHECK(ids_from(stage, {"--kind", "child"}) == Strings{"kid"});
  CHECK(ids_from(stage, {"--since", "2026-03-01", "--until", "2026-03-01"}) == Strings{old});
  CHECK(ids_from(stage, {"children", "top"}) == Strings{"copy"});
  CHECK(ids_from(stage, {"lineage", "kid"}) == Strings{"top", "copy", "kid"});
  const Json kid =
      json_from(stage, {"sessions", "tree", "top", "--json"})["children"][0]["children"][0]["session"];
  CHECK(std::tuple(kid["sessionId"], kid["depth"], kid["tag"]) == std::tuple("kid", 1, "t"));
  CHECK(ids_from(stage, {"search", "backup FAILED (d"}) == Strings{"copy", "top"});
  CHECK(ids_from(stage, {"search", "-E", "port = \\d+$"}).at(0) == old);
  CHECK_THAT(stage.zero({"sessions", "search", "nowhere"}), Exits(1));
  const Json plan = json_from(stage, {"sessions", "compact-plan", old, "--preserve-last", "2", "--json"});
  CHECK(plan["compactableCount"] == 4);
  CHECK_THAT(plan["summaryPrompt"], Contains("move the server") && !Contains("It listens"));

  const Json spend = json_from(stage, {"usage", "--json"});
  CHECK_THAT(stage.zero({"sessions", "prune", "--older-than", "30d", "--dry-run"}).out, Contains(old));
  CHECK(stage.zero({"sessions", "prune", "--older-than", "30d"}).out == concat("Removed ", old, "\n"));
  REQUIRE_THAT(stage.zero({"sessions", "rm", "top", "kid"}), Exits(0));
  CHECK(ids_from(stage, {}) == Strings{"bad", "copy"});
  CHECK(json_from(stage, {"usage", "--json"}) == spend);
  CHECK(json_from(stage, {"usage", "--session", "top", "--json"})["total"]["requests"] == 1);
  CHECK_THAT(stage.shell("grep -r 'move the server' ~"), Exits(1));
}

TEST_CASE("wrong use of zero sessions is named", "[sessions]") {
  const Scratch scratch;
  install_sample(scratch, "sessions-v1");
  const auto [words, message] = GENERATE(table<std::string, std::string>({
      {"lst", "did you mean 'list'"},
      {"show", "argument is missing"},
      {"show nope", "no session 'nope'"},
      {"list --status done", "success, incomplete"},
      {"list --since 2026-02-30", "a day such as"},
      {"export sample --format pdf", "jsonl, md or html"},
      {"rewind sample --sequence 999", "no record 999"},
      {"prune", "needs --older-than"},
      {"prune --older-than 30", "with its unit"},
      {"rm sample nope", "no session 'nope'"},
      {"search -E (", "missing )"},
  }));
  const Result result = scratch.zero(split("sessions " + words, " "));
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains(message));
  CHECK(scratch.exists(session_directory(scratch, "sample")));
}

TEST_CASE("in a transcript and in each export, text stays text", "[sessions]") {
  const std::string hostile = "</pre><script>alert(1)</script>\n```\n# [x](y)\n[9] user\n\x1b[2J";
  const Stage stage({calls("<b>tool", "{}"), says(hostile)});
  REQUIRE_THAT(stage.exec({"--session-title", "</title><img src=x>", "<i>&amp;"}), Exits(0));
  const auto exported = [&](const char* format) {
    return stage.zero({"sessions", "export", "last", "--format", format}).out;
  };
  const std::string html = exported("html");
  for (const char* raw : {"<script", "<img", "<b>", "<i>", "\x1b", "src=\"http", "href"})
    CHECK_THAT(html, !Contains(raw));
  CHECK_THAT(html, Contains("&#60;i&#62;&#38;amp;"));
  CHECK_THAT(exported("md"), StartsWith("# \\</title\\>\\<img") && Contains("\n````text\n</pre>") &&
                                 Contains("call \\<b\\>tool"));
  CHECK(json_lines(exported("jsonl"), "message").back()["payload"]["content"] == hostile);
  CHECK_THAT(stage.zero({"sessions", "show", "last"}).out, Contains("\n    [9] user\n") && !Contains("\x1b"));
}

TEST_CASE("damage is named, and the rest still reads", "[sessions]") {
  const Stage stage({says("ok")});
  install_sample(stage, "sessions-v1");
  REQUIRE_THAT(
      stage.shell(
          R"(cd ~/.local/share/zero; sed -i '4s/.*/garbage/' sessions/sample/events.jsonl; sed -i '1s/{/?/' usage/*.jsonl; rm sessions/sample/checkpoints/blobs/*)"),
      Exits(0));
  const Result check = stage.zero({"sessions", "check"});
  CHECK_THAT(check, Exits(1));
  CHECK_THAT(check.out, Contains("line 4 is damaged") && Contains("has lost the content"));
  const Result resumed = stage.exec({"--resume", "sample", "more"});
  CHECK_THAT(resumed, Exits(0));
  CHECK_THAT(resumed.err, Contains("line 4 is damaged"));
  const Result usage = stage.zero({"usage", "--json"});
  CHECK_THAT(usage.err, Contains("damaged line"));
  CHECK(json::parse(usage.out)["total"]["requests"] == 3);
}

TEST_CASE("a listing masks a title before it cuts it", "[sessions]") {
  Scratch scratch;
  scratch.write("turns", "{\"text\":\"ok\"}\n");
  const std::string secret = "q81Zk40vLw7xPm35Rt62";
  REQUIRE_THAT(scratch.zero({"exec", "--replay", "turns", std::string(45, 'x') + " " + secret}), Exits(0));
  scratch.environment.set("DB_PASSWORD", secret);
  CHECK_THAT(scratch.zero({"sessions", "list"}).out, Contains("x [REDACTED]"));
  CHECK_THAT(scratch.zero({"sessions", "tree", "last"}).out, Contains("x [REDACTED]"));
}

TEST_CASE("search and compact-plan show no part of a secret that became known since", "[sessions]") {
  const Stage stage({says("ok")});
  const std::string secret = "qzv81xk27wpd5hn40tbm63ycf92gs";
  REQUIRE_THAT(stage.exec({concat("use ", secret, " and a good many more words after it")}), Exits(0));
  stage.write("app/.env", "API_TOKEN=" + secret);
  CHECK_THAT(stage.zero({"sessions", "search", "good many"}).out, Contains("use [REDACTED] and"));
  CHECK_THAT(stage.zero({"sessions", "search", secret}), Exits(1));
  CHECK_THAT(
      stage.zero({"sessions", "compact-plan", "last", "--preserve-last", "0", "--max-prompt-chars", "500"})
          .out,
      Contains("use [REDACTED]") && !Contains("qzv81"));
}

}  // namespace
}  // namespace zero::test
