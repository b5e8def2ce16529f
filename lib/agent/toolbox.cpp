#include "agent/toolbox.hpp"

#include <nlohmann/json.hpp>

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

}  // namespace

std::vector<ToolSpec> Toolbox::offered() const {
  std::vector<ToolSpec> specs;
  for (const Tool& tool : tools_) {
    if (gate_.offers(tool.spec)) specs.push_back(tool.spec);
  }
  return specs;
}

ToolResults Toolbox::run(const std::vector<ToolCall>& calls) {
  ToolResults batch;
  for (const ToolCall& call : calls) batch.results.push_back(run(call));
  return batch;
}

ToolResult Toolbox::run(const ToolCall& call) {
  const auto found =
      std::ranges::find_if(tools_, [&](const Tool& tool) { return tool.spec.name == call.name; });
  const Tool* tool = found == tools_.end() ? nullptr : &*found;
  const SideEffect effect = tool ? tool->spec.effect : SideEffect::unknown;
  events_.emit(event::ToolStarted{call, effect});

  ToolOutput output;
  try {
    output = output_of(call, tool);
  } catch (const Refusal& refusal) {
    events_.emit(refusals_.emplace_back(
        event::ToolRefused{call.id, call.name, effect, refusal.what(), refusal.flag()}));
    const std::string remedy =
        refusal.flag().empty() ? "" : concat(" (the user would have to pass ", refusal.flag(), ")");
    output = {.text = concat("Refused: ", refusal.what(), remedy), .failed = true};
  } catch (const Error& error) {
    output = {.text = concat("Error: ", error.what()), .failed = true};
  } catch (const std::filesystem::filesystem_error& error) {
    output = {.text = concat("Error: ", error.path1(), ": ", error.code().message()), .failed = true};
  }
  if (output.surrender) surrender_ = output.surrender;
  ToolResult result{call.id,       call.name,        masker_.mask(utf8::repair(output.text)),
                    output.failed, output.truncated, output.changed_files};
  events_.emit(event::ToolFinished{result});
  return result;
}

ToolOutput Toolbox::output_of(const ToolCall& call, const Tool* tool) {
  if (surrender_) throw Error("not run, since you gave up");
  if (!tool) {
    Strings names;
    for (const ToolSpec& spec : offered()) names.push_back(spec.name);
    throw Error(concat("there is no tool '", call.name, "'; the tools are: ", join(names, ", ")));
  }
  const Json arguments = parse_arguments(call);
  gate_.admit(tool->spec, arguments);
  return tool->run(arguments);
}

}  // namespace zero::agent
