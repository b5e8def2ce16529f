#include "usage/month_sums.hpp"

#include "support/check.hpp"
#include "support/scratch.hpp"

namespace zero::test {
namespace {

TEST_CASE("a month's sums are those of its ledger, with a cache that is fresh, stale or damaged", "[usage]") {
  const Scratch scratch;
  const usage::Ledger ledger(scratch.work);
  const auto add = [&](const std::string& day, size_t count) {
    ledger.append(std::vector(count, usage::LedgerEntry{.request = "r",
                                                        .at = day + "T00:00:00.000000Z",
                                                        .payer = {.job = "j"},
                                                        .model = "m",
                                                        .cost = Money{1}}));
  };
  const auto sums_on = [&](std::string_view today) {
    usage::MonthSums month(ledger, today);
    month.update(ledger);
    Strings sums;
    for (const auto& [key, sum] : month.sums())
      sums.push_back(concat(key.first.substr(8), key.second, sum.spent.nanos));
    return join(sums, " ");
  };
  add("2027-03-01", 10'000);
  add("2027-03-02", 5);
  CHECK(sums_on("2027-03-02") == "00j10000 02j5");
  CHECK(scratch.exists("usage/2027-03.sums"));
  add("2027-03-02", 1);
  CHECK(sums_on("2027-03-02") == "00j10000 02j6");
  CHECK(sums_on("2027-03-03") == "00j10006");
  CHECK(sums_on("2027-03-01") == "01j10000 02j6");
  scratch.shell("sed -i 1d usage/2027-03.jsonl");
  CHECK(sums_on("2027-03-02") == "00j9999 02j6");
  scratch.write("usage/2027-03.sums", "{");
  CHECK(sums_on("2027-03-02") == "00j9999 02j6");
}

}  // namespace
}  // namespace zero::test
