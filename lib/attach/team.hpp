#pragma once

#include <list>

#include "attach/delegation.hpp"
#include "swarm/schedule.hpp"

namespace zero::attach {

/// All the members of a lead's swarm. During any wait of the lead it starts those that are queued or
/// scheduled, and records those that have ended. Each change is on disk before it takes effect.
class Team {
 public:
  struct Seat : swarm::Member {
    std::optional<Delegation> work;
    Obstacles obstacles;
    std::string remarks;   ///< of the hooks
    int64_t launches = 0;  ///< in this run
    os::Deadline not_before = os::Deadline::after(0ms);
    bool needs_whole_budget =
        false;  ///< its share ran out, so it waits until the others have returned theirs
  };

  /// It has the members of the session's earlier runs too. Those that are unfinished go on after wake().
  Team(const RunContext& run, Caller caller, usage::Budget& budget, Path directory);

  /// Gives it its id and its session.
  const Seat& spawn(swarm::Member member);
  /// Throws an Error unless members can be of this type.
  void require_type(const std::string& type) const;
  /// Ends a member and all that it has started. Returns false if it had ended by itself.
  bool stop(Seat& seat, swarm::Member::State state, const std::string& reason);
  /// Ends the schedules and the members. A later run resumes those that had not finished.
  void suspend();
  void note_collected(Seat& seat);

  void add_schedule(swarm::Schedule schedule);
  std::list<swarm::Schedule>& schedules() { return schedules_; }
  std::list<Seat>& seats() { return seats_; }
  bool is_at_work() const;
  void wake();
  bool is_halted() const { return halt_ || (manager_ && manager_->has_failed()); }
  /// Throws the Stop that a hook has asked for, if one has.
  void throw_if_halted() const;

 private:
  void manage();
  os::Deadline fire_schedules();
  os::Deadline start_queued();
  void launch(Seat& seat, int64_t running);
  void take_result(Seat& seat);
  static void add_spend(Seat& seat);
  void conclude(Seat& seat, swarm::Member::State state, Exit exit, const std::string& reason);
  void save(const Seat& seat) const;
  std::string feedback_of(const hooks::HookOutcome& outcome);

  RunContext run_;
  Caller caller_;
  usage::Budget& budget_;
  Path directory_;
  int64_t max_size_;
  std::list<Seat> seats_;
  std::list<swarm::Schedule> schedules_;
  std::optional<std::string> halt_;
  bool has_changed_ = false;
  std::optional<os::Coroutine> manager_;
};

}  // namespace zero::attach
