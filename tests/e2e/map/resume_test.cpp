#include <csignal>

#include "e2e/map/mapping.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

TEST_CASE("after a kill, --resume runs only what has no result, printed or not", "[map]") {
  std::atomic<bool> stalling = true;
  const Stage stage({for_record("slow", [&](const HttpRequest& request, HttpConnection& connection) {
    (stalling ? stalls() : echoes())(request, connection);
  })});
  const std::string input = "a\nslow 1\nb\nslow 2\n";
  Background map(stage.command({"zero", "map", "-j2", "task"}));
  map.send(input);
  const std::string printed = map.await_line();
  stage.model.http().await_requests(4);

  const Result rival = stage.zero({"map", "task"}, input);
  CHECK_THAT(rival, Exits(75));
  CHECK_THAT(rival.err, Contains("the same map is running"));

  map.signal(SIGKILL);
  map.await_end();
  stalling = false;
  const Result resumed = stage.zero({"map", "--resume", "task"}, input);
  CHECK_THAT(resumed, Exits(0));
  CHECK_THAT(resumed.out, StartsWith(printed));
  CHECK(column(resumed, "answer") == R"("re a" "re slow 1" "re b" "re slow 2")");
  CHECK(stage.model.request_count() == 6);
  CHECK(stage.zero({"map", "--resume", "task"}, input).out == resumed.out);
  CHECK(stage.model.request_count() == 6);
}

TEST_CASE("--resume finds results by their records, and runs the failed and the new", "[map]") {
  const Stage stage({fails(400, "no"), echoes()});
  CHECK(column(stage.zero({"map", "-j1", "task"}, "a\nb\nc\n"), "exit") == "3 0 0");
  const Result resumed = stage.zero({"map", "--resume", "--auto", "low", "task"}, "new\r\nc\r\nb\r\na\r\nb");
  CHECK_THAT(resumed, Exits(0));
  CHECK(column(resumed, "index") == "0 1 2 3 4");
  CHECK(column(resumed, "answer") == R"("re new" "re c" "re b" "re a" "re b")");
  CHECK(stage.model.request_count() == 6);
}

TEST_CASE("a map takes no result that was given to another question", "[map]") {
  const std::string change =
      GENERATE("zero map --resume other -f more.md", "zero map task -f more.md",
               "echo two > more.md; zero map --resume task -f more.md",
               "mkdir sub; cp more.md sub; zero map --resume -C sub task -f more.md",
               "zero map --resume task -f more.md -m other", "zero map --resume task -f more.md --job other");
  const Stage stage({says("old"), says("new")});
  stage.write("more.md", "one");
  stage.write("in", "a\n");
  CHECK(column(stage.shell("zero map task -f more.md < in"), "answer") == R"("old")");
  CHECK(column(stage.shell(change + " < in"), "answer") == R"("new")");
}

TEST_CASE("a map without --resume keeps the earlier results, and the newest wins", "[map]") {
  const Stage stage({says("a1"), says("b1"), says("a2"), fails(401)});
  REQUIRE_THAT(stage.zero({"map", "-j1", "task"}, "a\nb\n"), Exits(0));
  CHECK(column(stage.zero({"map", "-j1", "task"}, "a\nb\n"), "exit") == "0 3");
  REQUIRE_THAT(stage.zero({"map", "task"}, ""), Exits(0));
  const Result resumed = stage.zero({"map", "--resume", "task"}, "a\nb\n");
  CHECK(column(resumed, "answer") == R"("a2" "b1")");
  CHECK_THAT(resumed.err, Contains("from before this map last ran without --resume"));
  CHECK(stage.model.request_count() == 4);
}

TEST_CASE("a finished map's spend counts only against one that takes up its failures", "[map]") {
  const Step dear = plays({.text = "ok", .prompt_tokens = 5000, .output_tokens = 1});
  const Stage stage({[&](const HttpRequest& request, HttpConnection& connection) {
    (record_in(read_request(request)) == "bad" ? fails(400) : dear)(request, connection);
  }});
  const Strings nightly{"map", "--resume", "-j1", "--max-tokens", "14000", "task"};
  for (const char* input : {"1\n", "1\n2\n", "3\n", "4\n"}) CHECK_THAT(stage.zero(nightly, input), Exits(0));
  CHECK(column(stage.zero(nightly, "bad\n5\n6\n"), "exit") == "3 0 0");
  CHECK(column(stage.zero(nightly, "7\n"), "exit") == "0");
  CHECK(column(stage.zero(nightly, "bad\n8\n9\n"), "exit") == "3 0 0");
  CHECK(column(stage.zero(nightly, "bad\n8\n9\n"), "exit") == "6");
}

TEST_CASE("a killed run gives back the share of the map's budget that it had reserved", "[map]") {
  const Stage stage({stalls(), echoes()});
  const Strings words{"zero", "map", "--resume", "--max-tokens", "6000", "task"};
  REQUIRE_THAT(stage.run(words), Exits(0));
  os::Program member = stage.command({"zero", "exec", "-n", "task"});
  member.environment.set("ZERO_POOL", map_directories(stage).at(0));
  Background run(member);
  stage.model.http().await_requests(1);
  run.signal(SIGKILL);
  run.await_end();
  CHECK(column(stage.run(words, "a\n"), "exit") == "0");
}

TEST_CASE("a record that names a file runs again when that file has changed", "[map]") {
  const auto [record, file] =
      GENERATE(table<std::string, std::string>({{"docs/a b.md", "docs/a b.md"},
                                                {R"({"in": [{"path": "a.md"}]})", "a.md"},
                                                {"./a.md:12:TODO", "a.md"},
                                                {"7\ta b.md\tlow", "a b.md"},
                                                {"sum up a.md.", "a.md"},
                                                {"docs/", "docs/deep/a.md"}}));
  INFO(record);
  const Stage stage({echoes()});
  const auto requests_after = [&, record = record](const std::string& script) {
    REQUIRE_THAT(stage.shell(script), Exits(0));
    REQUIRE_THAT(stage.zero({"map", "--resume", "task"}, record + "\nother\n"), Exits(0));
    return stage.model.request_count();
  };
  stage.write(file, "one");
  CHECK(requests_after("true") == 2);
  CHECK(requests_after("echo x >unrelated") == 2);
  CHECK(requests_after(concat("echo two >'", file, "'")) == 3);
  CHECK(requests_after(record.ends_with('/') ? "true" : concat("touch '", file, "'")) == 3);
  CHECK(requests_after(concat("rm '", file, "'")) == 4);
}

TEST_CASE("a dry run counts the records that a resume then runs", "[map]") {
  const Stage stage({echoes()});
  stage.write("a.md", "one");
  REQUIRE_THAT(stage.zero({"map", "task"}, "a.md\nsame\nother\n"), Exits(0));
  stage.write("a.md", "two");
  const std::string input = "a.md\nsame\nsame\nother\n";
  const Result estimate = stage.zero({"map", "--resume", "--dry-run", "-o", "json", "task"}, input);
  CHECK(json::parse(estimate.out).at("toRun") == 2);
  REQUIRE_THAT(stage.zero({"map", "--resume", "task"}, input), Exits(0));
  CHECK(stage.model.request_count() == 3 + 2);
}

TEST_CASE("what a map's own runs wrote to their files doesn't make them run again", "[map]") {
  const Stage stage({decides([](const Seen& seen) {
    return seen.results.empty() ? Turn{.calls = {{"bash", R"({"command": "echo line >>notes"})"}}}
                                : Turn{.text = "done"};
  })});
  stage.write("notes", "");
  const Strings words{"map", "--resume", "-j1", "--skip-permissions-unsafe", "task"};
  for (int pass = 0; pass < 2; ++pass) REQUIRE_THAT(stage.zero(words, "a notes\nb notes\n"), Exits(0));
  CHECK(stage.read("notes") == "line\nline\n");
  stage.write("notes", "mine\n");
  REQUIRE_THAT(stage.zero(words, "a notes\nb notes\n"), Exits(0));
  CHECK(stage.read("notes") == "mine\nline\nline\n");
}

TEST_CASE("a map's stored state of version 1 is read", "[map]") {
  const Stage stage({echoes()});
  REQUIRE_THAT(stage.zero({"map", "task"}), Exits(0));
  std::filesystem::copy(
      source_directory() / "tests/samples/map-1", map_directories(stage).at(0),
      std::filesystem::copy_options::overwrite_existing | std::filesystem::copy_options::recursive);
  const Result result =
      stage.zero({"map", "--resume", "--max-tokens", "80100", "task"}, "{\"id\": 7}\npear\n");
  CHECK_THAT(result, Exits(6));
  CHECK(column(result, "answer") == R"("seven" null)");
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("the state of a map goes once it has been left alone for 30 days", "[map]") {
  const int days = GENERATE(29, 31);
  const Stage stage({echoes()});
  REQUIRE_THAT(stage.zero({"map", "old"}), Exits(0));
  const Path old = map_directories(stage).at(0);
  std::filesystem::last_write_time(old / "lock", std::chrono::file_clock::now() - std::chrono::days(days));
  REQUIRE_THAT(stage.zero({"map", "new"}), Exits(0));
  CHECK(stage.exists(old) == (days < 30));
}

}  // namespace
}  // namespace zero::test
