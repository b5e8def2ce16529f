#pragma once

#include <vector>
#include "config/settings.hpp"
#include "usage/ledger.hpp"

namespace zero::usage {

/// A limit on what all runs together may spend. Days and months are those of UTC.
struct SharedCap {
  std::string name;  ///< the setting or flag
  Money amount;
  bool monthly = false;
  std::string job;  ///< if it covers only one job's runs

  bool covers(const Entry& entry, std::string_view today) const;
};

std::vector<SharedCap> configured_caps(const config::Settings& settings);

/// How much of each cap is used. After its first look it reads only what has been added to the ledger.
class Standing {
 public:
  struct Line {
    SharedCap cap;
    Money spent;
    Money reserved;
    int64_t unpriced = 0;  ///< requests that could not be counted

    /// "$4.90 of budget.daily ($5.00) is spent today".
    std::string shown() const;
  };

  explicit Standing(const std::vector<SharedCap>& caps);

  void update(const Ledger& ledger, std::string_view today, const std::vector<Entry>& reservations);
  const std::vector<Line>& lines() const { return lines_; }
  Strings damage;

 private:
  std::vector<Line> lines_;
  std::string today_;
  size_t offset_ = 0;
};

}  // namespace zero::usage
