#include "tools/builtin.hpp"

#include <nlohmann/json.hpp>

#include "base/json_schema.hpp"

namespace zero::tools {
namespace {

void check_arguments(const ToolSpec& spec, const Json& arguments) {
  Json schema = json::parse(spec.parameters);
  // Left out of the request to keep it short, and enforced here: an argument with no effect would mislead.
  schema["additionalProperties"] = false;
  // Some models fill every optional parameter with null.
  Json given = Json::object();
  for (const auto& [name, value] : arguments.items()) {
    if (!value.is_null()) given[name] = value;
  }
  const Strings faults = JsonSchema(std::move(schema)).faults_of(given);
  if (!faults.empty()) throw Error(concat("bad arguments: ", join(faults, "; ")));
}

}  // namespace

std::vector<Tool> builtin_tools(Context& context, Shell& shell, const Permissions& permissions) {
  std::vector<Tool> tools{read_file_tool(context),   list_directory_tool(context), glob_tool(context),
                          grep_tool(context),        write_file_tool(context),     edit_file_tool(context),
                          apply_patch_tool(context), bash_tool(context, shell),    give_up_tool(permissions)};
  check_arguments_of(tools);
  return tools;
}

void check_arguments_of(std::vector<Tool>& tools) {
  for (Tool& tool : tools) {
    tool.run = [spec = tool.spec, run = std::move(tool.run)](const Json& arguments) {
      check_arguments(spec, arguments);
      return run(arguments);
    };
  }
}

}  // namespace zero::tools
