#pragma once

#include <map>
#include <string>

#include "base/json.hpp"

namespace zero {

/// Finds what a $ref names: a JSON pointer or an $anchor, in the whole schema or in a part that has an $id.
class SchemaIndex {
 public:
  explicit SchemaIndex(const Json& root);

  /// `schema` is a part of the root, and has a $ref. Throws an Error if that names no other part.
  const Json& target_of(const Json& schema) const;

 private:
  void add(const Json& value, std::string base);

  std::map<std::string, const Json*> named_;
  std::map<const Json*, std::string> bases_;
};

}  // namespace zero
