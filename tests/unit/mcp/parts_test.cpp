#include <nlohmann/json.hpp>

#include "mcp/challenge.hpp"
#include "mcp/mirror.hpp"
#include "mcp/server.hpp"
#include "support/check.hpp"

namespace zero::test {

TEST_CASE("variables are expanded once, and one that is missing is an error", "[mcp]") {
  os::Environment environment;
  environment.set("A", "${B}");
  CHECK(mcp::expand_variables("$A ${A} ${B:-b} ${B:-} $${A}", environment) == "$A ${B} b  ${A}");
  CHECK_THROWS_WITH(mcp::expand_variables("${B}", environment), "${B} is not set");
  CHECK_THROWS_WITH(mcp::expand_variables("${A", environment), Contains("no closing"));
}

TEST_CASE("only the Bearer part of a challenge counts", "[mcp]") {
  const auto challenge = mcp::Challenge::parse(
      R"(Basic realm="scope=\"x\", y", bearer Scope = "a b",error=insufficient_scope, resource_metadata="http://h/?a=1,2", DPoP scope="c")");
  CHECK(challenge.scopes == Strings{"a", "b"});
  CHECK(challenge.wants_more_scope());
  CHECK(challenge.metadata_url == "http://h/?a=1,2");
}

TEST_CASE("an argument can't break out of the header that repeats it", "[mcp]") {
  const Json schema = Json::parse(R"({"properties": {"a": {"type": "string", "x-mcp-header": "A"}}})");
  for (const std::string value : {"plain", "x\r\nHost: y", " é", "=?base64?eA==?="}) {
    const std::string sent = mcp::parameter_headers(schema, {{"a", value}}).at(0).second;
    CHECK((sent == value) == (value == "plain"));
    CHECK(mcp::decoded_header(sent) == value);
  }
}

}  // namespace zero::test
