#pragma once

#include <vector>

#include "protocol/tool.hpp"
#include "run/json_output.hpp"

namespace zero::run {

/// For --list-tools. `json` is null in text format.
void print_tools(const std::vector<ToolSpec>& tools, const JsonOutput* json);

}  // namespace zero::run
