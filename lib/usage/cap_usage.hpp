#pragma once

#include <vector>
#include "base/error.hpp"
#include "config/settings.hpp"
#include "usage/month_sums.hpp"

namespace zero::usage {

/// A limit on what all runs together may spend. Days and months are those of UTC.
struct SharedCap {
  std::string name;  ///< the setting or flag
  Money amount;
  bool monthly = false;
  std::string job;  ///< if it covers only one job's runs
  bool is_policy = false;

  bool covers(std::string_view day, std::string_view spender, std::string_view today) const;
};

constexpr int64_t smallest_useful_output = 16;

/// The most that a prompt of this estimated size can cost: if it turns out larger, and is all written to a
/// cache.
Tokens costliest_prompt(int64_t estimate, const Price& price);

std::vector<SharedCap> configured_caps(const config::Settings& settings);

/// How much of each cap is used.
class CapUsage {
 public:
  struct Line {
    SharedCap cap;
    Money spent;
    Money reserved;
    int64_t unpriced = 0;  ///< requests that could not be counted

    /// "$4.90 of budget.daily ($5.00) is spent today".
    std::string shown() const;
  };

  explicit CapUsage(const std::vector<SharedCap>& caps);

  void update(const Ledger& ledger, std::string_view today, const std::vector<LedgerEntry>& reservations);
  /// Takes each of the other's lines on which more is spent.
  void raise_to(const CapUsage& other);
  const std::vector<Line>& lines() const { return lines_; }
  /// How much output the caps leave room for after a prompt, perhaps beside what other runs have reserved.
  int64_t output_that_fits(const Tokens& prompt, const Price& price, bool beside_others) const;
  /// Names the cap that has least left.
  Error exhausted() const;

  Strings damage;
  std::string latest_model;  ///< of the last priced request this month

 private:
  std::vector<Line> lines_;
  std::optional<MonthSums> month_;
};

}  // namespace zero::usage
