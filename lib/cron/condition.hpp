#pragma once

#include "cron/surroundings.hpp"

namespace zero::cron {

/// What a job's --if said. All of it is masked.
struct ConditionResult {
  bool holds;
  std::string output;
  std::string note;  ///< why it doesn't hold; or, if it does, what went wrong on the way
};

/// A condition that is broken gives no answer, and is an Error. It would otherwise silence its job for good.
ConditionResult run_condition(Surroundings& surroundings, const std::string& script, const Record& record);

}  // namespace zero::cron
