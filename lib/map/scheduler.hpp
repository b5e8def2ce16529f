#pragma once

#include <deque>
#include <list>

#include "child/exec.hpp"
#include "map/input.hpp"
#include "map/progress.hpp"
#include "map/store.hpp"
#include "map/waiting.hpp"
#include "mask/masker.hpp"
#include "os/coroutine.hpp"
#include "usage/shared_budget.hpp"

namespace zero::map {

/// The loop of a map: it reads records, starts their runs when there is room, and prints results in order.
class RecordScheduler {
 public:
  struct Parts {
    child::ExecLaunch launch;  ///< with its workers
    std::function<std::string(const std::string& record)> input_for;
    Duration timeout;
    Path workspace;
    bool may_write;  ///< whether a run may change the files that its record names
    bool answers_are_json;
    Input& input;
    std::function<void(const std::string& result)> print;
    ResultStore& store;
    Path data_directory;  ///< empty with no home
    const usage::SharedBudget& budget;
    const mask::Masker& masker;
    Progress& progress;
    const config::Warn& warn;
  };

  explicit RecordScheduler(const Parts& parts) : parts_(parts) {}

  /// Unless every record was done, it throws a Failure that says why.
  void work();

 private:
  /// One record, from when it is read until it has a result.
  struct Job {
    size_t index;
    std::string record;
    NamedFiles files_at_start;
    child::RunSummary summary;
    std::optional<os::Deadline> time_limit;  ///< set by its first attempt
    bool is_running = false;
    bool has_begun = false;
    bool is_retrying = false;  ///< its run's last request failed, and no other has been answered yet
    std::optional<os::Coroutine> work;

    bool has_ended() const { return work->has_ended(); }
    bool waits() const { return !is_running && !has_ended(); }
  };

  bool wants_records() const;
  void take_records();
  bool take_earlier_result(const std::string& record, size_t index);
  void close_budget() const;
  void wait();
  void run(Job& job, std::string input);
  bool await_turn(Job& job);
  bool can_afford_another(const usage::SharedBudget::State& shared) const;
  void conclude(const Job& job);
  void consider_halting(const Job& job);
  bool print_ready();
  size_t running() const;
  size_t concluded() const { return done_ + failed_ + awaiting_; }
  std::string status() const;

  Parts parts_;
  WaitingRuns waiting_{parts_.store, parts_.data_directory};
  /// A place for each record from the next to print on. An empty one has no result yet.
  std::deque<std::optional<ResultStore::Place>> queue_;
  size_t next_index_ = 0;  ///< of the front of the queue
  Duration hold_ = 0ms;

  std::optional<Error> bad_input_;  ///< nothing more is read
  std::optional<Error> halt_;       ///< nothing more is started
  std::optional<std::pair<size_t, child::RunSummary>> first_failure_;
  bool retries_failures_ = false;
  size_t faults_in_a_row_ = 0;
  size_t done_ = 0;
  size_t failed_ = 0;
  size_t awaiting_ = 0;
  ResultStore::Spend spent_;
  std::list<Job> jobs_;  ///< last, since their coroutines use all the rest
};

}  // namespace zero::map
