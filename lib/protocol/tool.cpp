#include "protocol/tool.hpp"

#include <nlohmann/json.hpp>

#include "base/enum_names.hpp"

namespace zero {

std::string_view name_of(SideEffect effect) {
  constexpr EnumNames<SideEffect, 6> names{"none", "read", "write", "shell", "network", "unknown"};
  return names.of(effect);
}

std::string main_argument_of(const ToolCall& call) {
  const Json arguments = json::parse_or_null(call.arguments);
  for (const std::string& name : split("command cmd pattern path url query reason description name", " ")) {
    if (!json::text(arguments, name).empty()) return json::text(arguments, name);
  }
  return "";
}

}  // namespace zero
