#include "tools/builtin.hpp"

namespace zero::tools {
namespace {

/// Empty if the run has what the model asks for, in which case permissions are not the cause.
std::string flag_that_grants(const std::string& need, const Permissions& permissions) {
  if (need == "shell") return permissions.no_shell() ? permissions.no_shell()->flag() : "";
  const Level needed = need == "write"         ? Level::low
                       : need == "network"     ? Level::medium
                       : need == "destructive" ? Level::high
                                               : Level::read;
  return needed > permissions.level() ? flag_for(needed) : "";
}

}  // namespace

Tool give_up_tool(const Permissions& permissions) {
  return {
      {"give_up",
       "End the run as failed. Use it when you cannot do the task; needs is the permission you lack, if any.",
       R"({"properties": {"reason": {"type": "string"},
                              "needs": {"type": "string", "enum": ["nothing", "write", "shell", "network", "destructive"]}},
               "required": ["reason"]})",
       SideEffect::none},
      [&permissions](const Json& arguments) {
        const Surrender surrender{json::text(arguments, "reason"),
                                  flag_that_grants(json::text(arguments, "needs"), permissions)};
        return ToolOutput{.text = "The run has ended.", .surrender = surrender};
      }};
}

}  // namespace zero::tools
