#pragma once

#include "config/settings.hpp"
#include "map/records.hpp"

namespace zero::map {

/// Input whose format nobody has named. It is read as lines, unless its start shows it to be a table or one
/// JSON array: each line of those would be paid for, and make no sense.
class UnlabelledRecords : public Records {
 public:
  explicit UnlabelledRecords(config::Warn warn) : warn_(std::move(warn)) {}

  void feed(std::string_view bytes) override;
  std::optional<std::string> next() override;

 private:
  bool may_be_array();
  void check_for_table();

  config::Warn warn_;
  LineRecords lines_;
  std::optional<ArrayRecords> array_{std::in_place};  ///< until the input proves to be something else
  std::string start_;
  bool is_start_checked_ = false;
  bool has_given_records_ = false;
  bool is_all_fed_ = false;
};

}  // namespace zero::map
