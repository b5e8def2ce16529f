#include "base/json_schema.hpp"

#include <nlohmann/json.hpp>

#include "support/check.hpp"

namespace zero::test {
namespace {

std::string faults(std::string_view schema, std::string_view value) {
  return join(JsonSchema(json::parse(schema)).faults_of(json::parse(value)), "; ");
}

TEST_CASE("each keyword of a schema accepts what it should and no more", "[json_schema]") {
  const auto [schema, valid, invalid] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"type": "integer"})", "1.0", "1.5"},
      {R"({"type": ["string", "null"]})", "null", "0"},
      {R"({"const": 1})", "1.0", "true"},
      {R"({"enum": [null, [1]]})", "[1]", "[]"},
      {R"({"minimum": 1, "exclusiveMaximum": 2})", "1", "2"},
      {R"({"minimum": 1, "exclusiveMinimum": true})", "2", "1"},
      {R"({"multipleOf": 0.1})", "0.3", "0.35"},
      {R"({"multipleOf": 2})", "9007199254740994", "9007199254740993"},
      {R"({"maxLength": 1})", R"("🙂")", R"("ab")"},
      {R"({"pattern": "^a+$"})", R"("aa")", R"("a\nb")"},
      {R"({"prefixItems": [{"type": "null"}], "items": false})", "[null]", "[null, 1]"},
      {R"({"items": [{"type": "null"}], "additionalItems": {"type": "number"}})", "[null, 1]",
       "[null, null]"},
      {R"({"uniqueItems": true})", "[0, false]", "[1, 2, 1.0]"},
      {R"({"contains": {"const": 1}, "maxContains": 1})", "[1, 2]", "[1, 1]"},
      {R"({"contains": {"const": 1}})", "[2, 1]", "[]"},
      {R"({"patternProperties": {"^x": true}, "additionalProperties": false})", R"({"x1": 1})",
       R"({"y": 1})"},
      {R"({"propertyNames": {"minLength": 2}})", R"({"ab": 1})", R"({"a": 1})"},
      {R"({"dependentRequired": {"a": ["b"]}})", R"({"b": 1})", R"({"a": 1})"},
      {R"({"oneOf": [{"minimum": 1}, {"maximum": 2}]})", "3", "2"},
      {R"({"anyOf": [{"const": 1}, {"const": 2}], "not": {"const": 1}})", "2", "1"},
      {R"({"if": {"type": "string"}, "then": false, "else": {"minimum": 1}})", "1", "0"},
      {R"({"type": "array", "items": {"$ref": "#"}})", "[[[]]]", "[[1]]"},
      {R"({"$ref": "#/$defs/a", "$defs": {"a": {"allOf": [{"minProperties": 1}]}}})", R"({"a": 1})", "{}"},
  }));
  INFO(schema);
  CHECK(faults(schema, valid).empty());
  CHECK_FALSE(faults(schema, invalid).empty());
}

TEST_CASE("a fault says where it is", "[json_schema]") {
  CHECK(faults(R"({"required": ["id"], "properties": {"tags": {"items": {"type": "string"}}}})",
               R"({"tags": ["a", 1]})") == R"(/id is required; /tags/1 must be of type "string")");
}

TEST_CASE("a schema that can't be applied in full is refused by name", "[json_schema]") {
  const auto [schema, complaint] = GENERATE(table<std::string, std::string>({
      {R"({"items": {"unevaluatedProperties": false}})", "#/items/unevaluatedProperties is not supported"},
      {R"({"$ref": "other.json"})", "names no part"},
      {R"({"type": "text"})", "#/type must be"},
      {R"({"required": true})", "#/required must be a list"},
      {R"x({"pattern": "(?=a"})x", "#/pattern: "},
      {R"({"$ref": "#"})", "refers to itself without end"},
  }));
  CHECK_THROWS_WITH(faults(schema, "1"), Contains(complaint));
}

}  // namespace
}  // namespace zero::test
