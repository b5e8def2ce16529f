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
        ToolOutput output{.text = "The run has ended.",
                          .reason_for_giving_up = json::text(arguments, "reason")};
        const std::string& need = json::text(arguments, "needs");
        if (const std::string flag = flag_that_grants(need, permissions); !flag.empty())
          output.obstacles.push_back(
              {.reason = concat("the agent needs the ", need, " permission"), .flag = flag});
        return output;
      }};
}

}  // namespace zero::tools
