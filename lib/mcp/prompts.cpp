#include "mcp/prompts.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "mcp/rpc.hpp"

namespace zero::mcp {
namespace {

struct PromptSpec {
  std::string_view name;
  std::string_view description;
  std::string_view argument;
  std::string_view text;  ///< the argument follows it
};

constexpr PromptSpec prompts[]{
    {"code_review", "Review a change for faults", "diff",
     "Review this change. List its faults, the gravest first, each with its file and line and a fix. Leave "
     "out matters of taste."},
    {"draft_spec", "Draft a specification for a task", "task",
     "Read the code that this task touches, and draft a specification: the goal, what is left out, the "
     "design, and how to tell that it is done. Change nothing."},
    {"explain_code", "Explain a piece of code", "code",
     "Explain what this code does, how it does it, and what could surprise someone who changes it."},
};

}  // namespace

Json list_prompts() {
  Json list = Json::array();
  for (const PromptSpec& prompt : prompts) {
    list.push_back({{"name", prompt.name},
                    {"description", prompt.description},
                    {"arguments", Json::array({{{"name", prompt.argument}, {"required", true}}})}});
  }
  return {{"prompts", std::move(list)}};
}

Json get_prompt(const Json& params) {
  const std::string_view name = json::text(params, "name");
  const auto* prompt = std::ranges::find(prompts, name, &PromptSpec::name);
  if (prompt == std::end(prompts)) throw RpcError(Code::invalid_params, "no such prompt: " + quotation(name));
  const std::string& subject = json::text(json::member(params, "arguments"), prompt->argument);
  if (subject.empty())
    throw RpcError(Code::invalid_params, concat(name, " needs the argument ", prompt->argument));
  const Json content{{"type", "text"}, {"text", concat(prompt->text, "\n\n", subject)}};
  return {{"description", prompt->description},
          {"messages", Json::array({{{"role", "user"}, {"content", content}}})}};
}

}  // namespace zero::mcp
