#pragma once

#include <vector>

#include "protocol/tool.hpp"

// Models call tools as they learnt to from other agents. Every call goes through here before it is logged,
// judged or shown to a hook, so all of those see the call that will really run.
namespace zero::tools {

struct RepairedCall {
  ToolCall call;
  Strings notes;      ///< what the model should know of the changes
  std::string fault;  ///< why it must not run; empty if it may
};

/// Gives the call the names and types that one of `tools` has. What isn't understood stays as it is.
RepairedCall repair_call(ToolCall call, const std::vector<const ToolSpec*>& tools);

/// As in "grep(pattern, path?, glob?)".
std::string signature_of(const ToolSpec& tool);

}  // namespace zero::tools
