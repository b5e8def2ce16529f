#include "tools/dialogue.hpp"

#include <nlohmann/json.hpp>

namespace zero::tools {

Tool update_plan_tool(std::function<void(const Json& plan)> show) {
  return {
      {"update_plan", "Show the user your whole plan for a task of several steps, and keep it up to date.",
       R"({"properties": {"plan": {"type": "array", "items": {"type": "object", "properties": {
                 "content": {"type": "string"}, "notes": {"type": "string"},
                 "status": {"type": "string", "enum": ["pending", "in_progress", "completed", "failed"]}},
               "required": ["content"]}}}, "required": ["plan"]})",
       SideEffect::none},
      [show = std::move(show)](const Json& arguments) {
        show(json::items(arguments, "plan"));
        return ToolOutput{"The user sees the plan."};
      }};
}

Tool ask_user_tool(std::function<Json(const Json& questions)> ask) {
  return {{"ask_user", "Ask the user what only they can decide, and wait for the answers.",
           R"({"properties": {"header": {"type": "string"},
               "questions": {"type": "array", "minItems": 1, "items": {"type": "object", "properties": {
                 "question": {"type": "string"}, "options": {"type": "array", "items": {"type": "string"}}},
               "required": ["question"]}}}, "required": ["questions"]})",
           SideEffect::none},
          [ask = std::move(ask)](const Json& arguments) {
            const Json reply = ask(arguments);
            if (reply.is_null()) throw Error("nobody is there to answer; decide, and say what you assumed");
            ToolOutput output;
            size_t number = 0;
            for (const Json& answer : json::items(reply, "answers")) {
              output.text += concat(json::text(arguments["questions"][number++], "question"), "\n",
                                    answer.get<std::string>(), "\n");
            }
            return output;
          }};
}

}  // namespace zero::tools
