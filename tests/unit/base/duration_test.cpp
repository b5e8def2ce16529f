#include "base/duration.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("durations are read with and without units", "[duration]") {
  CHECK(parse_duration("90") == 90s);
  CHECK(parse_duration("0") == 0s);
  CHECK(parse_duration("1.5m") == 90s);
  CHECK(parse_duration("2d1h30m5s250ms") == 49h + 30min + 5250ms);
}

TEST_CASE("a tiny limit doesn't become no limit", "[duration]") {
  CHECK(parse_duration("0.00001s") == 1ms);
}

TEST_CASE("what is not a duration is refused", "[duration]") {
  const char* text =
      GENERATE("", ".", "s", "1x", "1 s", "1h30", "1.2.3", "-1s", "-0s", "1e3s", "infs", "nans", "4000d");
  CAPTURE(text);
  CHECK_FALSE(parse_duration(text));
}

TEST_CASE("a duration is shown as it would be typed", "[duration]") {
  const char* text = GENERATE("0ms", "250ms", "1s", "1.5s", "90s", "2m", "90m", "1h", "2d");
  CHECK(format_duration(parse_duration(text).value()) == text);
}

}  // namespace
}  // namespace zero::test
