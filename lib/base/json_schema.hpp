#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/ecma_regex.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace zero {

/// A JSON Schema, drafts 4 to 2020-12. "Valid" must mean valid, so a schema that uses something which this
/// can't check is refused up front: remote $ref, $dynamicRef and unevaluated*.
class JsonSchema {
 public:
  enum class Formats { ignored, checked };

  /// Throws an Error that names the keyword at fault.
  explicit JsonSchema(Json schema, Formats formats = Formats::ignored);
  JsonSchema(JsonSchema&&) noexcept;
  ~JsonSchema();

  /// What is wrong with `value`, each with its JSON pointer: the first few faults, or none.
  Strings faults_of(const Json& value) const;
  const Json& document() const { return *root_; }

 private:
  friend class SchemaChecker;
  friend class SchemaValidator;

  std::unique_ptr<Json> root_;
  Formats formats_;
  std::map<std::string, EcmaRegex> patterns_;
  std::map<const Json*, const Json*> targets_;  ///< of the schemas that have a $ref
};

}  // namespace zero
