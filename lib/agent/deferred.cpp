#include "agent/deferred.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "base/text.hpp"
#include "tools/call_repair.hpp"

namespace zero::agent {
namespace {

constexpr size_t max_names_size = 800;
constexpr size_t max_described = 7;
constexpr size_t max_also_named = 200;

/// A word in the name counts for more than one in the description.
size_t relevance(const ToolSpec& tool, const Strings& words) {
  const std::string name = lowercase(tool.name);
  const std::string description = lowercase(tool.description);
  size_t score = words.empty() ? 1 : 0;
  for (const std::string& word : words) {
    score += name == word ? 100 : contains(name, word) ? 3 : contains(description, word) ? 1 : 0;
  }
  return score;
}

ToolOutput search(const std::vector<ToolSpec>& tools, const Json& arguments) {
  const Strings words = split(replace_all(lowercase(json::text(arguments, "query")), "select:", ""), " ,");
  std::vector<std::pair<size_t, const ToolSpec*>> found;
  for (const ToolSpec& tool : tools) {
    if (const size_t score = relevance(tool, words)) found.emplace_back(score, &tool);
  }
  if (found.empty()) return {"No tool matches. An empty query lists them."};
  std::ranges::stable_sort(found, [](const auto& a, const auto& b) { return a.first > b.first; });
  ToolOutput output;
  for (size_t i = 0; i < std::min(found.size(), max_described + max_also_named); ++i) {
    const ToolSpec& tool = *found[i].second;
    output.text += i >= max_described
                       ? concat(i == max_described ? "Also: " : ", ", tool.name)
                       : concat(tool.name, ": ", tool.description,
                                "\nArguments: ", json::dump(json::parse_or_null(tool.parameters)), "\n\n");
  }
  output.truncated = found.size() > max_described + max_also_named;
  if (output.truncated) output.text += concat("\n[truncated: ", found.size(), " match; narrow the query]");
  return output;
}

/// Evenly picked, so that each server's tools show.
std::string sample_of_names(const std::vector<ToolSpec>& tools) {
  for (size_t step = 1;; ++step) {
    Strings names;
    for (size_t i = 0; i < tools.size(); i += step) names.push_back(tools[i].name);
    const std::string list = join(names, ", ");
    if (list.size() <= max_names_size || names.size() == 1)
      return concat(" Others", step == 1 ? ": " : concat(", ", tools.size(), " in all, include "), list, ".");
  }
}

/// Our own tools are given with their arguments, which spares the model a search before it calls one.
std::string summary_of(std::vector<ToolSpec> tools) {
  std::string summary;
  for (const ToolSpec& tool : tools) {
    if (!tool.traits.name.empty() && !tool.traits.is_unlisted)
      summary +=
          concat(" ", tools::signature_of(tool), tool.traits.gist.empty() ? "" : ": ", tool.traits.gist, ".");
  }
  std::erase_if(tools, [](const ToolSpec& tool) { return !tool.traits.name.empty(); });
  return tools.empty() ? summary : summary + sample_of_names(tools);
}

}  // namespace

Tool search_tool(std::vector<ToolSpec> deferred) {
  ToolSpec spec{std::string(search_tool_name),
                "Describe tools that are not listed, by name or keywords." + summary_of(deferred),
                R"({"properties": {"query": {"type": "string"}}, "required": ["query"]})", SideEffect::none};
  return {std::move(spec), std::bind_front(search, std::move(deferred))};
}

ToolSpec call_tool_spec() {
  return {
      std::string(call_tool_name),
      "Run one of the tools of tool_search. Search first only if you don't know its arguments.",
      R"({"properties": {"name": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}},
              "required": ["name"]})",
      SideEffect::none};
}

ToolCall unwrapped(const ToolCall& call) {
  const Json outer = call.name == call_tool_name ? json::parse_or_null(call.arguments) : Json();
  if (json::text(outer, "name").empty()) return call;
  // Some models put the tool's arguments beside its name.
  Json beside = outer;
  beside.erase("name");
  const Json& inner = outer.contains("arguments") ? outer["arguments"] : beside;
  return {call.id, json::text(outer, "name"),
          inner.is_null()     ? "{}"
          : inner.is_string() ? inner.get<std::string>()
                              : json::dump(inner)};
}

}  // namespace zero::agent
