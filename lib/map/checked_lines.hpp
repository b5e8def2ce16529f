#pragma once

#include "config/settings.hpp"
#include "map/records.hpp"

namespace zero::map {

/// Lines, unless the start of the input shows it to be a table or one JSON array. Those would be paid for as
/// lines, and make no sense.
class CheckedLines : public Records {
 public:
  explicit CheckedLines(config::Warn warn, bool are_json = false)
      : warn_(std::move(warn)), lines_(are_json) {}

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
