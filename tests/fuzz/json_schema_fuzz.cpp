// A schema on the first line, and a value after it.
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "base/error.hpp"
#include "base/json_schema.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [schema_text, value_text] = cut({reinterpret_cast<const char*>(data), size}, '\n');
  try {
    const Json schema = json::parse(schema_text);
    const Json value = json::parse_or_null(value_text);
    const bool valid = JsonSchema(schema).faults_of(value).empty();
    // A reference would point elsewhere once the schema is wrapped.
    if (contains(json::dump(schema), "$ref")) return 0;
    if (JsonSchema(Json{{"not", schema}}).faults_of(value).empty() == valid) std::abort();
  } catch (const Error&) {
  }
  return 0;
}
