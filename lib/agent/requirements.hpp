#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_schema.hpp"
#include "protocol/tool.hpp"

namespace zero::agent {

/// What came of one run of the --verify command.
struct Verification {
  std::optional<int> status;  ///< nothing if it took too long
  std::string output;
  Obstacles obstacles;
  bool died_of_obstacle = false;
  Strings changed_tests;  ///< the test files and build scripts that the run has changed
};

/// What the user requires of a finished run.
struct Requirements {
  const JsonSchema* schema = nullptr;
  std::string verify_command;
  /// Runs that command, for a baseline or for a verdict. Empty if there is none.
  std::function<Verification(bool is_baseline)> verify;
  /// May reject an answer that meets the other requirements. May be empty.
  std::function<std::optional<std::string>(std::string_view answer)> objection_to;
};

/// The JSON in an answer, without the code fence that models put around it.
std::string_view unfenced(std::string_view answer);
/// Why `text` is not JSON that fits the schema, or nothing.
std::optional<std::string> schema_fault(const JsonSchema& schema, std::string_view text);

}  // namespace zero::agent
