#pragma once

#include "run/model_setup.hpp"
#include "run/workbench.hpp"

namespace zero::run {

struct ContextShare {
  std::string_view key;
  std::string_view name;
  int64_t tokens;
};

/// What the next request of a run would hold, by the estimate that also triggers compaction.
struct ContextReport {
  std::string model;  ///< empty if no provider is set up
  int64_t window;
  int64_t compacts_at;
  size_t tool_count;
  std::vector<ContextShare> shares;
  std::optional<Price> price;

  int64_t used() const;
};

/// Sets a run up as far as its first request, and sends nothing.
ContextReport measure_context(const setup::Options& options, const os::Environment& environment);

}  // namespace zero::run
