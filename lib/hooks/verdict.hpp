#pragma once

#include <optional>
#include <string>

#include "hooks/hook.hpp"

namespace zero::hooks {

/// What came of running a hook's command once.
struct Execution {
  std::optional<int> status;
  std::string trouble;  ///< why there is no status
  std::string out;
  std::string err;
};

enum class HookDecision {
  allow,
  block,  ///< the hook refused
  fail,   ///< it gave no answer that can be relied on
  halt,   ///< it asked to end the run
};

struct HookVerdict {
  HookDecision decision = HookDecision::allow;
  std::string reason;
  std::string context;        ///< for the model
  std::string notice;         ///< for the user
  std::string updated_input;  ///< a JSON object, or empty
};

/// Reads a hook's exit status and output. Nothing in the result is masked yet.
HookVerdict judge(const Hook& hook, const Execution& execution);

}  // namespace zero::hooks
