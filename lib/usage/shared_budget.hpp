#pragma once

#include <functional>

#include "os/environment.hpp"
#include "usage/budget.hpp"

namespace zero::usage {

/// What the runs of one map share: a budget, and a wait after a rate limit. It is a directory, which they
/// find through their environment, so their specialists find it too. Unlike a cap on the ledger, it counts
/// tokens, knows no days, and takes the same time to read however much has been spent.
class SharedBudget {
 public:
  struct Spend {
    int64_t tokens = 0;
    Money cost;

    /// The result is never negative: a run that outlives a killed map may give money back to a budget that
    /// has restarted.
    void add(const Spend& more);
    Spend operator-() const { return {-tokens, {-cost.nanos}}; }
  };

  struct State {
    Caps caps;
    /// A request counts here at the most that it can take, until it is settled.
    Spend spent;
    /// The part of `spent` that unsettled requests hold beyond their prompts. What is left of it when no
    /// request is under way belongs to runs that were killed, and is given back.
    Spend reserved;
    /// What the last map spent, if it went through all of its input and some records failed.
    Spend set_aside;
    os::Time held_until;
    /// The most that the provider has counted in a prompt, for 100 tokens of our estimate.
    int64_t prompt_percent = 0;

    bool is_capped() const { return caps.tokens || caps.cost; }
    /// How much longer requests must wait. If that is too long, it is an Error (Exit::try_later).
    Duration hold() const;
  };

  explicit SharedBudget(Path directory) : directory_(std::move(directory)) {}
  static std::optional<SharedBudget> named_in(const os::Environment& environment);
  void name_in(os::Environment& environment) const;

  /// Gives the state as `edit` left it. No other process comes between.
  State change(const std::function<void(State&)>& edit) const;
  State look() const;
  void hold_back(Duration wait) const;

  /// A run that has reserved something holds such a lock, which tells the others that money may come back.
  /// Call these two inside change().
  os::Lock mark_request() const;
  bool has_requests() const;

 private:
  Path directory_;
};

}  // namespace zero::usage
