#include "os/clock.hpp"

#include <climits>

#include "support/check.hpp"

namespace zero::test {
namespace {

std::string in_utc(std::optional<os::Time> time) {
  return time ? os::rfc3339(*time) : "refused";
}

TEST_CASE("times are read with any offset and fraction, and written in UTC", "[clock]") {
  CHECK(in_utc(os::parse_rfc3339("2026-12-31T07:51:30Z")) == "2026-12-31T07:51:30.000000Z");
  CHECK(in_utc(os::parse_rfc3339("2026-12-31 23:00:00.0123456789-05:30")) == "2027-01-01T04:30:00.012345Z");
  CHECK(in_utc(os::parse_http_date("Thu, 31 Dec 2026 07:51:30 GMT")) == "2026-12-31T07:51:30.000000Z");
  CHECK(in_utc(os::parse_http_date("soon")) == "refused");
  for (const char* wrong : {"", "2026-02-30T00:00:00Z", "2026-12-31T24:00:00Z", "2026-12-31T07:51:30",
                            "2026-12-31T07:51:30.Z", "9999-01-01T00:00:00Z", "2026-12-31T07:51:30+24:00"}) {
    INFO(wrong);
    CHECK(in_utc(os::parse_rfc3339(wrong)) == "refused");
  }
}

TEST_CASE("a limit of 0 is no deadline, and the sooner of two counts", "[clock]") {
  const os::Deadline none = os::Deadline::after_unless_zero(0ms);
  CHECK_FALSE(none.passed());
  CHECK(none.poll_timeout() == -1);
  CHECK(none.or_sooner(os::Deadline::after(0ms)).passed());
  CHECK(os::Deadline::after(-1s).poll_timeout() == 0);
  CHECK(os::Deadline::after(24h * 365).poll_timeout() == INT_MAX);
}

}  // namespace
}  // namespace zero::test
