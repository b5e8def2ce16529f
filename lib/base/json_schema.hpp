#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/json.hpp"
#include "base/regex.hpp"
#include "base/text.hpp"

namespace zero {

/// A JSON Schema, drafts 4 to 2020-12. "Valid" must mean valid, so a schema that uses something which this
/// can't check is refused up front: remote $ref, $dynamicRef, unevaluated*, and patterns that RE2 lacks.
/// As the specification says, `format` is only an annotation.
class JsonSchema {
 public:
  /// Throws an Error that names the keyword at fault.
  explicit JsonSchema(Json schema);
  JsonSchema(JsonSchema&&) noexcept;
  ~JsonSchema();

  /// What is wrong with `value`, each with its JSON pointer: the first few faults, or none.
  Strings faults_of(const Json& value) const;
  const Json& document() const { return *root_; }

 private:
  friend class SchemaChecker;
  friend class SchemaValidator;
  const Json& target_of(const std::string& reference) const;

  std::unique_ptr<Json> root_;
  std::map<std::string, Regex> patterns_;
};

}  // namespace zero
