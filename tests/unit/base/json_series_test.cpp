#include "base/json_series.hpp"
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include "base/text.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

const Strings string_pieces{"a",   " ",    "0",    ":",   "é",       "日本",
                            "\\n", "\\\"", "\\\\", "\\/", "\\u00e9", "\\ud83d\\ude00"};
const Strings spoilers{"\"", "\\", "\n", "\xff", "\xe6\x97", "\\ud83d", std::string(1, '\0'),
                       ":",  ",",  "-",  "0",    "e",        " ",       "}"};

std::string any_scalar(Dice& dice) {
  const Strings others{"0", "7", "-3", "1.5e3", "18446744073709551616", "null", "true", "[]"};
  return dice.one_in(4) ? dice.pick(others) : concat('"', dice.text(string_pieces, 0, 5), '"');
}

TEST_CASE("a series of documents parses as each would alone", "[base]") {
  Dice dice(9);
  json::ShapeCachingParser parser;
  size_t valid = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text =
        concat(R"({"id" :)", any_scalar(dice), R"(,"a":[{"0":)", any_scalar(dice), "},", any_scalar(dice),
               dice.one_in(9) ? R"(],"id":)" : R"(],"b":)", any_scalar(dice), "}");
    if (dice.one_in(4)) text.insert(dice.below(text.size() + 1), dice.pick(spoilers));
    INFO(text);
    const Json alone = json::parse_or_null(text);
    valid += !alone.is_null();
    REQUIRE(parser.parse(text).dump() == alone.dump());
  }
  CHECK(valid > 2000);
  CHECK(valid < 2900);
}

TEST_CASE("dump prints what the library would", "[base]") {
  Dice dice(10);
  const Strings pieces{"a",    "\"",   "\\", "\n", "\t",   "\r",       "\b",
                       "\x01", "\x7f", "é",  "日", "\xff", "\xe6\x97", "/"};
  for (int round = 0; round < 2000; ++round) {
    const Json value{{dice.text(pieces, 0, 4), {dice.text(pieces, 0, 9), 1.5, -2, nullptr, Json::object()}},
                     {"z", true}};
    REQUIRE(json::dump(value) == value.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
}

}  // namespace
}  // namespace zero::test
