#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace zero {

/// Something that kept the agent from doing what it tried: a refused call, a command that the sandbox
/// blocked, or a guard hook that broke. It travels from the tool to run_end, and from a child to its parent.
struct Obstacle {
  enum class Cause {
    permission,   ///< the run lacks a permission
    secret,       ///< the file holds secrets
    user_rule,    ///< --deny, --protect or a hook refused, as the user meant it to
    user_answer,  ///< the user was asked and said no
    broken_hook,  ///< a guard hook gave no verdict, which counts as a refusal
    no_provider,  ///< there is no model to ask
  };

  Cause cause = Cause::permission;
  std::string reason;
  std::string flag;  ///< the options that would remove it, such as "--auto low"; empty if there are none

  bool operator==(const Obstacle&) const = default;
  bool is_users_will() const { return cause == Cause::user_rule || cause == Cause::user_answer; }
};

using Obstacles = std::vector<Obstacle>;

/// Each distinct flag once, in order.
Strings flags_needed(const Obstacles& obstacles);

}  // namespace zero
