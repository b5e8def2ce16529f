#include "model/schema_dialect.hpp"

#include <nlohmann/json.hpp>

#include "base/json_schema.hpp"
#include "model/wire.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

using config::WireFormat;

TEST_CASE("a tool's schema is put in each API's dialect, and names that look like keywords stay", "[model]") {
  const Json old = json::parse(R"({"$schema": "http://json-schema.org/draft-04/schema#", "properties": {
    "pattern": {"type": "string", "pattern": "^(?!x)."}, "items": {"type": "number", "minimum": 0, "exclusiveMinimum": true},
    "kind": {"const": "a"}, "pair": {"$ref": "#/definitions/pair", "description": "two"}},
    "definitions": {"pair": {"type": "array", "items": [{"type": "string"}]}}})");
  CHECK(model::tool_schema(old, WireFormat::gemini) == json::parse(R"({"type": "object", "properties": {
    "pattern": {"type": "string"}, "items": {"type": "number"}, "kind": {"enum": ["a"]}, "pair": {"$ref": "#/$defs/pair"}},
    "$defs": {"pair": {"type": "array", "items": {"anyOf": [{"type": "string"}]}}}})"));
  const Json properties = model::tool_schema(old, WireFormat::messages)["properties"];
  CHECK(properties["items"] == json::parse(R"({"type": "number", "exclusiveMinimum": 0})"));
  CHECK(properties["pattern"].contains("pattern"));
  CHECK(!model::tool_schema(old, WireFormat::responses)["properties"]["pattern"].contains("pattern"));
}

TEST_CASE("a server that refuses a tool's schema gets a plainer one, and then one in words", "[model]") {
  const ToolSpec tool{"mcp_s_t", "Does it.", R"({"properties": {"n": {"type": "odd", "minimum": 1}}})"};
  const Conversation conversation("", {tool});
  const config::ModelInfo info;
  model::Dialect dialect{config::Provider()};
  const model::Query query{conversation, info, dialect, WireFormat::chat};
  const model::Fault fault = model::fault_from_response(400, "Invalid schema for function 'mcp_s_t'");
  REQUIRE(dialect.adapt(fault, "", std::nullopt));
  CHECK(json::dump(query.parameters(tool)["properties"]) == R"({"n":{"type":"odd"}})");
  REQUIRE(dialect.adapt(fault, "", std::nullopt));
  CHECK(json::parse(json::dump(query.parameters(tool)))["properties"].empty());
  CHECK_THAT(query.description(tool), Contains("minimum"));
  CHECK(!dialect.adapt(fault, "", std::nullopt));
}

TEST_CASE("structured output is not used where it would rule out a right answer", "[model]") {
  for (const char* schema :
       {R"({"type": "array", "items": {"type": "string"}})", R"({"type": "object"})", "true",
        R"({"type": "object", "properties": {"any": {}}})",
        R"({"type": "object", "properties": {"a": {"type": "string"}}, "required": ["b"]})",
        R"({"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": true})"})
    CHECK(!model::answer_schema(json::parse(schema), WireFormat::responses));
  const auto is_strict = [](const char* type) {
    const Json schema{{"type", "object"}, {"properties", {{"a", {{"type", json::parse(type)}}}}}};
    return model::is_strict(model::answer_schema(schema, WireFormat::responses).value());
  };
  CHECK(is_strict(R"(["string", "null"])"));
  CHECK(!is_strict(R"("string")"));
}

TEST_CASE("a $ref may name an $id or an $anchor of the same schema", "[json]") {
  const std::string reference =
      GENERATE("#count", "item", "https://example.test/item#/$defs/n", "#/$defs/a%20b", "#/$defs/Page[int]");
  Json schema = json::parse(R"({"$id": "https://example.test/root", "$defs": {
    "a b": {"$anchor": "count", "type": "integer"}, "Page[int]": {"type": "integer"},
    "item": {"$id": "item", "$ref": "#/$defs/n", "$defs": {"n": {"type": "integer"}}}}})");
  schema["$ref"] = reference;
  CHECK(JsonSchema(schema).faults_of(1).empty());
  CHECK(!JsonSchema(schema).faults_of("1").empty());
}

TEST_CASE("patterns are read as JavaScript reads them, and a runaway one is stopped", "[json]") {
  CHECK(EcmaRegex(R"(^[\u00e0-\u00ff]\u{1F600}\p{L}$)").found_in("é😀ß"));
  CHECK(!EcmaRegex(R"(^(?=a)a$)").found_in("a\n"));
  CHECK(!EcmaRegex("(a+)+$").found_in(std::string(5000, 'a') + "!"));
  CHECK_THROWS_AS(EcmaRegex("(?=a)(a+)+$").found_in(std::string(5000, 'a') + "!"), PatternTooCostly);
}

TEST_CASE("the common formats are checked", "[json]") {
  const auto [format, good, bad] = GENERATE(table<std::string, std::string, std::string>({
      {"date", "2028-02-29", "2027-02-29"},
      {"time", "23:59:60.5+01:00", "24:00:00Z"},
      {"date-time", "2027-01-02T03:04:05Z", "2027-01-02 03:04"},
      {"duration", "P1DT2H", "PT"},
      {"email", "a.b+c@example.test", "a..b@example.test"},
      {"hostname", "a-b.test", "-a.test"},
      {"ipv4", "10.0.0.1", "10.0.0.256"},
      {"ipv6", "::1", ":::1"},
      {"uri", "mailto:a@b", "/a"},
      {"uuid", "123E4567-e89b-12d3-a456-426614174000", "123e4567"},
  }));
  const JsonSchema schema({{"format", format}}, JsonSchema::Formats::checked);
  CHECK(schema.faults_of(good).empty());
  CHECK(!schema.faults_of(bad).empty());
}

}  // namespace
}  // namespace zero::test
