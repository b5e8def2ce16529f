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

TEST_CASE("a map's stored state of version 1 is read", "[map]") {
  const Stage stage({echoes()});
  REQUIRE_THAT(stage.zero({"map", "task"}), Exits(0));
  std::filesystem::copy(
      source_folder() / "tests/samples/map-1", map_folders(stage).at(0),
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
  const Path old = map_folders(stage).at(0);
  std::filesystem::last_write_time(old / "lock", std::chrono::file_clock::now() - std::chrono::days(days));
  REQUIRE_THAT(stage.zero({"map", "new"}), Exits(0));
  CHECK(stage.exists(old) == (days < 30));
}

}  // namespace
}  // namespace zero::test
