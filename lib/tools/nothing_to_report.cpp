#include "tools/builtin.hpp"

namespace zero::tools {

Tool nothing_to_report_tool() {
  return {{silence_tool_name,
           "End the run with no answer, so that nobody is notified. Use it only if the task is to watch for "
           "something, and you have checked that there is nothing, or nothing new, to tell.",
           R"({"properties": {"reason": {"type": "string"}}})", SideEffect::none},
          [](const Json&) { return ToolOutput{"Nothing is reported."}; }};
}

}  // namespace zero::tools
