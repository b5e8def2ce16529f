#include "tools/builtin.hpp"

namespace zero::tools {

Tool escalate_model_tool() {
  return {
      {escalation_tool_name,
       "Hand the task to a stronger and costlier model, which goes on from here. Use it when you are stuck.",
       R"({"properties": {"reason": {"type": "string"}}})", SideEffect::none},
      [](const Json& /*arguments*/) { return ToolOutput{.text = "Asked for a stronger model."}; }};
}

}  // namespace zero::tools
