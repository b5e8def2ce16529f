#pragma once

#include <string>

#include "hooks/hook.hpp"
#include "os/process.hpp"

namespace zero::hooks {

enum class HookDecision {
  allow,
  block,  ///< the hook refused
  fail,   ///< it gave no answer that can be relied on
  halt,   ///< it asked to end the run
};

struct HookVerdict {
  HookDecision decision = HookDecision::allow;
  std::string reason;
  std::string context;                        ///< for the model
  std::string notice;                         ///< for the user
  std::string updated_input;                  ///< a JSON object, or empty
  std::optional<std::string> updated_output;  ///< takes the place of a tool's result
};

/// Reads a hook's exit status and output. Nothing in the result is masked yet.
HookVerdict judge(const Hook& hook, const os::Captured& execution);

}  // namespace zero::hooks
