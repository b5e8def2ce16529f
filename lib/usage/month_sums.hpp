#pragma once

#include <map>

#include "usage/ledger.hpp"

namespace zero::usage {

/// What one month's entries add up to. It is cached beside the ledger, so that a run reads only the latest
/// entries.
class MonthSums {
 public:
  struct Sum {
    Money spent;
    int64_t unpriced = 0;
  };
  /// A day and a job. The days before today are added up as day 00.
  using Key = std::pair<std::string, std::string>;

  MonthSums(const Ledger& ledger, std::string_view today);

  /// Reads what has been added since the last call.
  void update(const Ledger& ledger);

  const std::string& today() const { return today_; }
  const std::map<Key, Sum>& sums() const { return sums_; }
  /// Of the last priced request.
  const std::string& latest_model() const { return latest_model_; }
  /// What is wrong with the month's file, each once.
  Strings take_damage();

 private:
  std::string_view month() const { return std::string_view(today_).substr(0, 7); }
  Sum& sum_for(std::string_view day, const std::string& job);
  void load(const Ledger& ledger);
  void save(const Ledger& ledger);

  std::string today_;
  std::map<Key, Sum> sums_;
  std::string latest_model_;
  Strings damage_;
  size_t damage_taken_ = 0;
  size_t offset_ = 0;
  size_t saved_offset_ = 0;
};

}  // namespace zero::usage
