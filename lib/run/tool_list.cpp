#include "run/tool_list.hpp"

#include <nlohmann/json.hpp>

#include "base/table.hpp"
#include "os/stdio.hpp"

namespace zero::run {

void print_tools(const std::vector<ToolSpec>& tools, const JsonOutput* json) {
  std::vector<Strings> rows;
  Json list = Json::array();
  for (const ToolSpec& tool : tools) {
    rows.push_back({tool.name, std::string(name_of(tool.effect)), tool.description});
    list.push_back({{"name", tool.name},
                    {"description", tool.description},
                    {"sideEffect", name_of(tool.effect)},
                    {"permission", "allow"}});
  }
  if (!json) return os::print(format_table(rows));
  json->is_stream() ? json->print("final", {{"text", format_table(rows)}, {"tools", list}})
                    : json->print("tools", {{"tools", list}});
}

}  // namespace zero::run
