#pragma once

#include "os/clock.hpp"
#include "swarm/roster.hpp"

namespace zero::swarm {

/// Spawns a member again and again, for as long as the lead's run lasts.
struct Schedule {
  /// From the arguments of swarm_schedule. A fault is an Error.
  Schedule(std::string its_id, Member its_model, const Json& arguments);

  /// Sets `next` to the first time after now.
  void advance();
  bool is_spent() const { return max_runs > 0 && runs >= max_runs; }
  std::string shown() const;

  std::string id;
  Member model;  ///< of each that it spawns
  Duration every = 0ms;
  std::string daily_at;  ///< HH:MM in the local zone, if not `every`
  int64_t max_runs;      ///< 0 for no end
  int64_t runs = 0;
  os::Time next = os::now();
  std::string last_member;
};

}  // namespace zero::swarm
