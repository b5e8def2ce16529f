#pragma once

#include <string>

#include "run/workbench.hpp"

namespace zero::run {

/// What changes least comes first, so that a provider's cache serves the start for every job and record.
struct SystemPrompt {
  /// `schema` is compact JSON, or empty.
  SystemPrompt(const setup::Plan& plan, Workbench& bench, const std::string& schema);

  std::string steady;   ///< the same set-up gives the same text
  std::string passing;  ///< the date, the state of the workspace and the like
  std::string canary;   ///< the briefing that is different in each run, if there is one
};

}  // namespace zero::run
