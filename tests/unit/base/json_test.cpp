#include "base/json.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

std::string nested_arrays(size_t depth) {
  return std::string(depth, '[') + std::string(depth, ']');
}

TEST_CASE("JSON is read as people type it", "[json]") {
  const std::string text = concat(utf8::bom, "{\r\n// why\r\n\"b\": 1, /* and */ \"a\": []}");
  CHECK(json::dump(json::parse(text, json::Comments::allowed)) == R"({"a":[],"b":1})");
  CHECK_THROWS_AS(json::parse(text), Error);
}

TEST_CASE("a JSON error names the place and quotes nothing", "[json]") {
  CHECK_THROWS_WITH(json::parse("{\n\"key\": \"hunter2"),
                    StartsWith("line 2, column") && !Contains("hunter2"));
  CHECK_THROWS_WITH(json::parse(std::string_view("1\0x", 3)), Contains("NUL"));
  CHECK(json::parse_or_null(GENERATE("", "{", "1 2", "1e999", "\"\xFF\"")).is_null());
}

TEST_CASE("the depth of JSON is bounded", "[json]") {
  CHECK(json::parse(nested_arrays(json::max_depth)).is_array());
  CHECK_THROWS_WITH(json::parse(nested_arrays(json::max_depth + 1)), Contains("256 levels"));
  CHECK_THROWS_WITH(json::parse(nested_arrays(100'000)), Contains("256 levels"));
}

TEST_CASE("invalid UTF-8 is repaired on the way out", "[json]") {
  CHECK(json::dump("a\xFF") == "\"a\uFFFD\"");
  CHECK(json::pretty(Json::array({"\xFF"})) == "[\n  \"\uFFFD\"\n]");
}

TEST_CASE("fields are read by type", "[json]") {
  const Json value = json::parse(R"({"list": [7], "text": "a", "count": 3.0, "huge": 1e300, "on": true})");
  CHECK(json::first(json::items(value, "list")) == 7);
  CHECK(json::text(value, "text") == "a");
  CHECK(json::count(value, "count") == 3);
  CHECK(json::count(value, "huge") == 100'000'000'000'000);
  CHECK(json::flag(value, "on"));
}

TEST_CASE("a missing or mistyped field reads as empty", "[json]") {
  const Json value = json::parse(GENERATE("null", "[]", "1", "{}", R"({"a": null})", R"({"a": -1})"));
  CHECK(json::member(value, "b").is_null());
  CHECK(json::first(value).is_null());
  CHECK(json::items(value, "a") == Json::array());
  CHECK(json::text(value, "a").empty());
  CHECK(json::count(value, "a", 9) == 9);
  CHECK_FALSE(json::flag(value, "a"));
}

}  // namespace
}  // namespace zero::test
