#include "base/line_buffer.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("lines are the same in pieces of any size", "[line_buffer]") {
  constexpr std::string_view text = "one\r\n\ntwo\nrest";
  for (size_t step = 1; step <= text.size(); ++step) {
    LineBuffer buffer(4);
    Strings lines;
    for (size_t at = 0; at < text.size(); at += step) {
      buffer.feed(text.substr(at, step));
      while (const auto line = buffer.next()) lines.emplace_back(*line);
    }
    CHECK(lines == Strings{"one", "", "two"});
    CHECK(buffer.rest() == "rest");
  }
}

TEST_CASE("a line over the limit is an error, whether or not it has ended", "[line_buffer]") {
  LineBuffer buffer(4);
  buffer.feed(GENERATE("ok\n12345", "ok\n12345\n"));
  CHECK(buffer.next() == "ok");
  CHECK_THROWS_WITH(buffer.next(), Contains("limit of 4 bytes"));
  CHECK(buffer.rest().empty());
}

}  // namespace
}  // namespace zero::test
