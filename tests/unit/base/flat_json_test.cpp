#include "base/flat_json.hpp"
#include <catch2/catch.hpp>
#include "support/dice.hpp"

namespace zero::test {
namespace {

bool reads_whole(std::string_view line) {
  json::FlatReader reader(line);
  while (reader.next()) {
  }
  return reader.is_whole();
}

TEST_CASE("a flat object reads back as it was written, and no part of it passes for the whole", "[base]") {
  Dice dice(3);
  for (int round = 0; round < 300; ++round) {
    const std::string text = dice.text({"a", "\"", "\\", "\n", "é", "}", ",", " "}, 1, 8);
    const auto number = static_cast<int64_t>(dice.below(2000)) - 1000;
    const std::string line = json::FlatWriter().text("t", text).number("n", number).flag("f", true).finish();
    json::FlatReader reader(line);
    REQUIRE((reader.next() && reader.key() == "t" && reader.text() == text));
    REQUIRE((reader.next() && reader.number() == number));
    REQUIRE((reader.next() && reader.number() == 1));
    REQUIRE(reads_whole(line));
    REQUIRE(!reads_whole(line.substr(0, dice.below(line.size()))));
  }
  for (const char* other : {R"({"a":[1]})", R"({"a":1.5})", R"({"a":"\x"})", R"({"a":1}{"a":1})"})
    CHECK(!reads_whole(other));
}

}  // namespace
}  // namespace zero::test
