#include "agent/toolbox.hpp"

#include <nlohmann/json.hpp>
#include "agent/deferred.hpp"
#include "base/path.hpp"
#include "base/utf8.hpp"

namespace zero::agent {
namespace {

Json parse_arguments(const ToolCall& call) {
  try {
    Json arguments = json::parse(call.arguments);
    if (!arguments.is_object()) throw Error("they are not an object");
    return arguments;
  } catch (const Error& error) {
    throw Error(concat("the arguments must be a JSON object: ", error.what()));
  }
}

/// Turns an Error into the tool's output, but lets a Refusal propagate.
ToolOutput output_or_error(const std::function<ToolOutput()>& attempt) {
  try {
    return attempt();
  } catch (const Refusal&) {
    throw;
  } catch (const Error& error) {
    return {.text = concat("Error: ", error.what()), .failed = true};
  } catch (const std::filesystem::filesystem_error& error) {
    return {.text = concat("Error: ", error.path1(), ": ", error.code().message()), .failed = true};
  }
}

}  // namespace

Toolbox::Toolbox(std::vector<Tool> tools, const Gate& gate, std::vector<CallFilter*> filters,
                 const mask::Masker& masker, EventSink& events)
    : tools_(std::move(tools)), gate_(gate), filters_(std::move(filters)), masker_(masker), events_(events) {
  std::vector<ToolSpec> deferred = available();
  std::erase_if(deferred, [](const ToolSpec& tool) { return !tool.deferred; });
  if (!deferred.empty()) search_ = search_tool(std::move(deferred));
}

std::vector<ToolSpec> Toolbox::available() const {
  std::vector<ToolSpec> specs;
  for (const Tool& tool : tools_) {
    if (gate_.offers(tool.spec)) specs.push_back(tool.spec);
  }
  return specs;
}

std::vector<ToolSpec> Toolbox::offered() const {
  std::vector<ToolSpec> specs = available();
  std::erase_if(specs, [](const ToolSpec& tool) { return tool.deferred; });
  if (search_) specs.insert(specs.end(), {search_->spec, call_tool_spec()});
  return specs;
}

ToolResults Toolbox::run(const std::vector<ToolCall>& calls) {
  batch_ = {};
  for (const ToolCall& call : calls) {
    batch_.results.push_back(run(search_ ? unwrapped(call) : call));
    batch_.results.back().name = call.name;  // some APIs pair a result with its call by name
  }
  return std::exchange(batch_, {});
}

ToolResults Toolbox::cut_short(const std::vector<ToolCall>& calls) {
  std::vector<ToolResult>& results = batch_.results;
  for (const size_t running = results.size(); results.size() < calls.size();) {
    const ToolCall& call = calls[results.size()];
    const bool started = results.size() == running;
    results.push_back(
        {call.id, call.name,
         started ? "Cancelled: it may have done all, some or none of its work." : "Cancelled before it ran.",
         true});
    if (started) events_.emit(event::ToolFinished{results.back()});
  }
  return std::exchange(batch_, {});
}

ToolResult Toolbox::run(const ToolCall& call) {
  const auto found =
      std::ranges::find_if(tools_, [&](const Tool& tool) { return tool.spec.name == call.name; });
  const Tool* tool = found != tools_.end()                      ? &*found
                     : search_ && call.name == search_tool_name ? &*search_
                                                                : nullptr;
  const SideEffect effect = tool ? tool->spec.effect : SideEffect::unknown;
  events_.emit(event::ToolStarted{call, effect});
  ToolOutput output;
  try {
    output = output_or_error([&] { return output_of(call, tool); });
  } catch (const Refusal& refusal) {
    events_.emit(refusals_.emplace_back(
        event::ToolRefused{call.id, call.name, effect, refusal.what(), refusal.flag()}));
    const std::string remedy =
        refusal.flag().empty() ? "" : concat(" (the user would have to pass ", refusal.flag(), ")");
    output = {.text = concat("Refused: ", refusal.what(), remedy),
              .failed = true,
              .obstacles = {refusal.obstacle()}};
  }
  if (output.reason_for_giving_up) reason_for_giving_up_ = output.reason_for_giving_up;
  for (std::string& name : output.changed_files) name = masker_.mask(name);
  for (Obstacle& obstacle : output.obstacles)
    obstacle = {obstacle.cause, masker_.mask(obstacle.reason), masker_.mask(obstacle.flag)};
  ToolResult result{call.id,
                    call.name,
                    masker_.mask(utf8::repair(output.text)),
                    output.failed,
                    output.truncated,
                    std::move(output.changed_files),
                    std::move(output.images),
                    std::move(output.obstacles)};
  events_.emit(event::ToolFinished{result});
  return result;
}

ToolOutput Toolbox::output_of(const ToolCall& call, const Tool* tool) {
  if (reason_for_giving_up_) throw Error("not run, since you gave up");
  if (search_ && call.name == call_tool_name) throw Error("give the name of the tool to run");
  if (!tool) {
    Strings names;
    for (const ToolSpec& spec : offered()) names.push_back(spec.name);
    throw Error(concat("there is no tool '", call.name, "'; the tools are: ", join(names, ", ")));
  }
  Json arguments = parse_arguments(call);
  admit(call, tool->spec, arguments);
  ToolOutput output = output_or_error([&] { return tool->run(arguments); });
  // A filter may pass the text to a hook, so it is masked first. run() masks whatever the filter adds.
  if (!filters_.empty()) output.text = masker_.mask(utf8::repair(output.text));
  for (CallFilter* filter : filters_) filter->after_call(call.id, tool->spec, arguments, output);
  return output;
}

void Toolbox::admit(const ToolCall& call, const ToolSpec& tool, Json& arguments) const {
  // tool_search lists only permitted tools, so it needs no permission check.
  if (tool.name != search_tool_name) gate_.admit(tool, arguments);
  for (CallFilter* filter : filters_) {
    const Json asked = arguments;
    filter->before_call(call.id, tool, arguments);
    if (arguments != asked) gate_.admit(tool, arguments);
  }
}

}  // namespace zero::agent
