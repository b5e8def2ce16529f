#pragma once

#include <string>
#include <vector>

#include "mask/masker.hpp"
#include "protocol/level.hpp"
#include "protocol/tool.hpp"
#include "setup/plan.hpp"

namespace zero::run {

struct PromptFacts {
  Level level;
  const std::vector<ToolSpec>& tools;
  const setup::Plan& plan;
  std::string schema;        ///< compact JSON, or empty
  std::string instructions;  ///< from AGENTS.md and its kin
  const workspace::Workspace& workspace;
  const mask::Masker& masker;  ///< for the parts that users write
};

/// The same facts give the same prompt. What changes most comes last, so that a provider's cache serves the
/// start.
std::string system_prompt(const PromptFacts& briefing);

}  // namespace zero::run
