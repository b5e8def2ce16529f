#include <atomic>
#include <nlohmann/json.hpp>
#include "support/check.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

bool asks_for_notes(const Seen& seen) {
  return contains(seen.system + seen.user.back(), "context is full");
}

Turn reads_part(size_t number) {
  return {.calls = {{"read_file", concat(R"({"path": "part)", number, "\"}")}}};
}

void write_parts(const Scratch& scratch) {
  for (int i = 0; i < 40; ++i)
    scratch.write(concat("part", i), concat("part ", i, ": ", std::string(3000, 'x'), "\n"));
}

/// Eliding results frees little of a conversation that is mostly the model's own words.
Turn reads_and_comments(size_t number) {
  Turn turn = reads_part(number);
  turn.text = std::string(3000, 'y');
  return turn;
}

TEST_CASE("old results are elided before a summary is paid for, and can be read again", "[sessions]") {
  std::atomic<size_t> next = 0;
  const Stage stage({decides([&](const Seen& seen) {
    if (next < 14) return reads_part(next++);
    if (seen.user.back() != "again" || contains(seen.results.back(), "part 0")) return Turn{"All read."};
    const Strings words = split(seen.results.front(), " =]");
    const auto after = [&](const char* word) { return std::ranges::find(words, word)[1]; };
    return Turn{.calls = {{"read_file", json::dump({{"path", after("read_file")},
                                                    {"offset", after("offset")},
                                                    {"limit", after("limit")}})}}};
  })});
  stage.configure(R"({"models": [{"id": "mock", "contextWindow": 12000}]})");
  write_parts(stage);
  REQUIRE_THAT(stage.exec({"--init-session-id", "s", "read every part"}), Exits(0));
  CHECK(stage.model.request_count() == 15);
  CHECK(records_of(stage, "s", "session_elision").size() == 1);
  const Strings results = stage.model.last_seen().results;
  REQUIRE_THAT(results.front(), StartsWith("[elided"));
  CHECK_THAT(results.back(), Contains("part 13"));

  REQUIRE_THAT(stage.exec({"--resume", "s", "again"}), Exits(0));
  CHECK(stage.model.seen(15).results == results);
  CHECK_THAT(stage.model.last_seen().results.back(), Contains("part 0: " + std::string(3000, 'x')));
}

TEST_CASE("a skill that the model has loaded is not elided, also after a resume", "[sessions]") {
  std::atomic<size_t> next = 0;
  const Stage stage({calls("skill", R"({"name": "sand"})"),
                     decides([&](const Seen&) { return next < 14 ? reads_part(next++) : Turn{"ok"}; })});
  stage.configure(R"({"models": [{"id": "mock", "contextWindow": 12000}]})");
  stage.write(".agents/skills/sand/SKILL.md", std::string(1000, 's'));
  write_parts(stage);
  for (const char* start : {"--init-session-id", "--resume"}) {
    REQUIRE_THAT(stage.exec({start, "s", "go"}), Exits(0));
    CHECK_THAT(stage.model.last_seen().results.at(0), StartsWith("sss"));
    CHECK_THAT(stage.model.last_seen().results.at(1), StartsWith("[elided"));
  }
}

TEST_CASE("of new results that don't fit together, the first ones are given whole", "[sessions]") {
  Turn reads_all;
  for (size_t number = 0; number < 20; ++number) reads_all.calls.push_back(reads_part(number).calls[0]);
  const Stage stage({plays(reads_all), says("ok")});
  stage.configure(R"({"models": [{"id": "mock", "contextWindow": 12000}]})");
  write_parts(stage);
  REQUIRE_THAT(stage.exec({"--init-session-id", "s", "read every part"}), Exits(0));
  const Seen seen = stage.model.seen(1);
  CHECK_THAT(seen.system, Contains("at most 24 KB in a turn"));
  CHECK(seen.results.at(5) == concat("1\tpart 5: ", std::string(3000, 'x'), "\n"));
  CHECK_THAT(seen.results.back(), StartsWith("[no room for this"));
  REQUIRE_THAT(stage.exec({"--resume", "s", "thanks"}), Exits(0));
  CHECK(stage.model.last_seen().results.back() == seen.results.back());
}

TEST_CASE("a conversation is compacted before it fills the window, and the log keeps all of it",
          "[sessions]") {
  const Api api = GENERATE(from_range(all_apis));
  INFO(name_of(api));
  std::atomic<size_t> next = 0;
  std::atomic<bool> saw_whole_result = false;
  const Stage stage(
      {calls("write_file", R"({"path": "draft.txt", "content": "x"})"), decides([&](const Seen& seen) {
         if (asks_for_notes(seen))
           saw_whole_result = saw_whole_result || contains(join(seen.results, ""), std::string(3000, 'x'));
         return asks_for_notes(seen) ? Turn{"The early parts are read."}
                : next < 14          ? reads_and_comments(next++)
                                     : Turn{"All read."};
       })},
      api);
  stage.configure(R"({"models": [{"id": "mock", "contextWindow": 8000}]})");
  write_parts(stage);
  const Result result = stage.exec({"--init-session-id", "s", "--auto", "low", "read every part"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.out == "All read.\n");
  CHECK(saw_whole_result);
  for (const HttpRequest& request : stage.model.http().requests()) CHECK(request.body.size() < 8000 * 4);
  const Seen last = stage.model.last_seen();
  CHECK_THAT(last.user.front(),
             Contains("read every part") && Contains("draft.txt") && Contains("The early parts are read."));
  CHECK_THAT(last.results.back(), Contains("part 13"));
  CHECK(ledger_of(stage).size() == stage.model.request_count());
  CHECK(stage.model.request_count() == 16 + records_of(stage, "s", "session_compaction").size());
  CHECK(records_of(stage, "s", "tool_result").size() == 15);

  REQUIRE_THAT(stage.exec({"--resume", "s", "--auto", "low", "thanks"}), Exits(0));
  CHECK(stage.model.last_seen().user.front() == last.user.front());
  CHECK(stage.model.last_seen().results == last.results);
}

TEST_CASE("an overflow is met by compacting, without the model if even the summary won't fit", "[sessions]") {
  std::atomic<size_t> next = 0;
  const Stage stage({[&](const HttpRequest& request, HttpConnection& connection) {
    const bool overflows = request.body.size() > 20'000 || asks_for_notes(read_request(request));
    const Step step = overflows ? fails(400, R"({"error": {"code": "context_length_exceeded"}})")
                                : plays(next < 9 ? reads_part(next++) : Turn{"All read."});
    step(request, connection);
  }});
  write_parts(stage);
  REQUIRE_THAT(stage.exec({"--init-session-id", "s", "read every part"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().user.front(), Contains("read every part") && Contains("part0"));
  CHECK(records_of(stage, "s", "session_compaction").at(0)["payload"]["byModel"] == false);
}

TEST_CASE("compaction is bounded", "[sessions]") {
  SECTION("when the provider takes nothing") {
    const Stage stage({fails(400, R"({"error": {"code": "context_length_exceeded"}})")});
    CHECK_THAT(stage.exec({"hi"}), Exits(4));
    CHECK(stage.model.request_count() == 1);
  }
  SECTION("when the model reads the same files round and round") {
    std::atomic<size_t> next = 0;
    const Stage stage({decides([&](const Seen& seen) {
      return asks_for_notes(seen) ? Turn{"Notes."} : reads_and_comments(next++ % 40);
    })});
    stage.configure(R"({"models": [{"id": "mock", "contextWindow": 4000}]})");
    write_parts(stage);
    const Result result = stage.exec({"--max-turns", "1000", "read every part"});
    CHECK_THAT(result, Exits(4));
    CHECK_THAT(result.err, Contains("filled up 20 times"));
  }
}

}  // namespace
}  // namespace zero::test
