#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_schema.hpp"
#include "protocol/tool.hpp"

namespace zero::agent {

/// What the user requires of a finished run.
struct Demands {
  const JsonSchema* schema = nullptr;
  std::string verify_command;
  /// Runs that command. Empty if there is none.
  std::function<ToolOutput()> verify;
  /// Has the last word on an answer. May be empty.
  std::function<std::optional<std::string>(std::string_view answer)> objection_to;
};

/// The JSON in an answer, without the code fence that models put around it.
std::string_view unfenced(std::string_view answer);
/// Why `text` is not JSON that fits the schema, or nothing.
std::optional<std::string> schema_fault(const JsonSchema& schema, std::string_view text);

}  // namespace zero::agent
