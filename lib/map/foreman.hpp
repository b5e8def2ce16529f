#pragma once

#include <deque>
#include <list>

#include "map/job.hpp"
#include "map/progress.hpp"
#include "map/records.hpp"
#include "map/store.hpp"
#include "mask/masker.hpp"
#include "usage/pool.hpp"

namespace zero::map {

/// The loop of a map: it reads records, starts their runs when there is room, and prints results in order.
class Foreman {
 public:
  struct Parts {
    const Recipe& recipe;
    size_t max_jobs;
    bool answers_are_json;
    Store& store;
    const usage::Pool& pool;
    const mask::Masker& masker;
    Progress& progress;
    const config::Warn& warn;
  };

  explicit Foreman(const Parts& parts) : parts_(parts) {}

  /// Unless every record was done, it throws a Failure that says why.
  void work();

 private:
  bool wants_records() const;
  void take_records();
  std::optional<Store::Place> earlier_result(const std::string& record);
  void close_budget() const;
  void start_jobs();
  bool can_afford_another(const usage::Pool::State& pool) const;
  void wait(os::Deadline deadline);
  void conclude(const Job& job);
  void consider_halting(const Job& job);
  void drop_waiting_jobs();
  bool print_ready();
  size_t running() const;
  std::string status() const;

  Parts parts_;
  Records records_;
  std::list<Job> jobs_;
  /// A place for each record from the next to print on. An empty one has no result yet.
  std::deque<std::optional<Store::Place>> queue_;
  size_t next_index_ = 0;  ///< of the front of the queue
  os::Deadline next_start_ = os::Deadline::never();
  Duration hold_ = 0ms;

  std::optional<Error> bad_input_;  ///< nothing more is read
  std::optional<Error> halt_;       ///< nothing more is started
  std::optional<std::pair<size_t, child::Summary>> first_failure_;
  bool retries_failures_ = false;
  size_t faults_in_a_row_ = 0;
  size_t done_ = 0;
  size_t failed_ = 0;
  Store::Spend spent_;
};

}  // namespace zero::map
