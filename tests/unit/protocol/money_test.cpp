#include "protocol/tokens.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("an amount is read exactly, or not at all", "[money]") {
  const auto shown = [](std::string_view text) { return Money::parse(text).value_or(Money()).shown(); };
  CHECK(shown("$2") == "$2.00");
  CHECK(shown(".5") == "$0.50");
  CHECK(shown("0.000000001") == "$0.000000001");
  for (const char* wrong :
       {"", "$", "0", "-1", "1,50", "1e3", "nan", "inf", "1 ", "0.0000000001", "1000000000"}) {
    INFO(wrong);
    CHECK_FALSE(Money::parse(wrong));
  }
}

TEST_CASE("a long prompt reprices the whole request", "[money]") {
  const Price price{
      .input = Money::from_dollars(2), .output = Money::from_dollars(10), .long_prompt = {1000, 200, 150}};
  CHECK(price.of({.input = 1000, .output = 100}).shown() == "$0.003");
  CHECK(price.of({.input = 2000, .output = 100}).shown() == "$0.0095");
  CHECK(price.output_for(Money::from_dollars(0.0015), 2000) == 100);
}

}  // namespace
}  // namespace zero::test
