#pragma once

#include "protocol/tool.hpp"

// The tools of a run that has a user.
namespace zero::tools {

/// `show` gets the list of steps.
Tool update_plan_tool(std::function<void(const Json& plan)> show);
/// `ask` gets the call's arguments, and gives an object with the `answers`, or null if nobody is there.
Tool ask_user_tool(std::function<Json(const Json& questions)> ask);

}  // namespace zero::tools
