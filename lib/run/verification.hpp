#pragma once

#include <string_view>
#include <vector>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "protocol/file_stat.hpp"

namespace zero::run {

/// The files whose change could make `command` pass without the work being done: tests, build scripts, and
/// the scripts that the command runs.
Strings tests_among(const std::vector<FileStat>& changed, std::string_view command);

/// How long --verify may take before the work starts. The fault to fix may be a test that hangs.
Duration baseline_timeout(Duration run_timeout);

}  // namespace zero::run
