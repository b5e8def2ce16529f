#include "agent/requirements.hpp"

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"

namespace zero::agent {

std::string_view unfenced(std::string_view answer) {
  constexpr std::string_view fence = "```";
  answer = trim(utf8::without_bom(answer));
  if (!answer.starts_with(fence) || !answer.ends_with(fence) || !contains(answer, "\n")) return answer;
  take_line(answer);
  return trim(answer.substr(0, answer.size() - fence.size()));
}

std::optional<std::string> schema_fault(const JsonSchema& schema, std::string_view text) {
  Json value;
  try {
    value = json::parse(text);
  } catch (const Error& error) {
    return concat("it is not JSON: ", error.what());
  }
  try {
    const Strings faults = schema.faults_of(value);
    return faults.empty() ? std::nullopt : std::optional(join(faults, "; "));
  } catch (const PatternTooCostly& error) {
    return error.what();
  }
}

}  // namespace zero::agent
