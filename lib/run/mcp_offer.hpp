#pragma once

#include <memory>
#include <optional>

#include "mcp/service.hpp"
#include "setup/options.hpp"
#include "setup/setup.hpp"

namespace zero::run {

/// The tools of a run with these options, behind the same permissions, hooks and masking, for a client that
/// brings its own model. With `agent_arguments` there is also `exec`, which hands them to `zero exec`.
std::unique_ptr<mcp::ServerFeatures> mcp_offer(const setup::Options& options, const setup::Setup& setup,
                                               std::optional<Strings> agent_arguments);

}  // namespace zero::run
