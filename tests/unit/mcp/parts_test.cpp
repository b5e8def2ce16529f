#include <nlohmann/json.hpp>

#include <array>

#include "base/error.hpp"
#include "base/json_edit.hpp"
#include "mcp/challenge.hpp"
#include "mcp/mirror.hpp"
#include "mcp/server.hpp"
#include "net/http_server.hpp"
#include "net/tcp.hpp"
#include "os/wait.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

std::string random_object(Dice& dice, int depth) {
  const auto filler = [&] { return dice.text({" ", "\n", "\r\n", "/* }, */", "// \"a\": {\n"}, 0, 2); };
  Strings members;
  for (size_t count = dice.below(4); count > 0; --count) {
    const std::string value = depth > 0 && dice.one_in(2)
                                  ? random_object(dice, depth - 1)
                                  : dice.text({"1", "null", R"("}\\")", R"(["\"", {}])"}, 1, 1);
    members.push_back(concat(filler(), dice.text({R"("a")", R"("b")", R"("\u0061")"}, 1, 1), filler(), ":",
                             filler(), value, filler()));
  }
  return concat("{", join(members, ","), filler(), "}");
}

std::string read_to_end(net::Stream& stream) {
  std::string all;
  std::array<char, KiB> buffer;
  for (std::string_view piece; !(piece = stream.read(buffer, 30s)).empty();) all += piece;
  return all;
}

}  // namespace

TEST_CASE("an edit of JSON with comments changes just the member that it names", "[mcp]") {
  const auto read = [](const std::string& text) { return json::parse(text, json::Comments::allowed); };
  Dice dice(7);
  for (int round = 0; round < 500; ++round) {
    const std::string text = random_object(dice, 2);
    INFO(text);
    Json wanted = read(text);
    if (json::member(wanted, "a").is_object()) wanted["a"].erase("b");
    REQUIRE(read(json::without_member(text, {"a", "b"})) == wanted);
    if (!wanted["a"].is_object()) wanted["a"] = nullptr;
    wanted["a"]["b"] = "x\ny";
    REQUIRE(read(json::with_member(text, {"a", "b"}, "x\ny")) == wanted);
  }
  CHECK(json::with_member("{}\n", {"a", "b"}, 1) == "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n");
}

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

TEST_CASE("strands take turns, hand on what they throw, and unwind when dropped", "[mcp]") {
  std::string trace;
  {
    const os::Strand waiting([&] {
      const std::shared_ptr<void> unwound(nullptr, [&](void*) { trace += "u"; });
      os::wait_until([&] { return trace == "f"; }, os::Deadline::never());
      trace += "w";
      os::sleep_for(1h);
    });
    const os::Strand failing([&] {
      trace += "f";
      throw Error("failed");
    });
    CHECK(trace.empty());
    CHECK_THROWS_WITH(failing.await_end(os::Deadline::never()), "failed");
    CHECK(os::wait_until([&] { return trace == "fw"; }, os::Deadline::after(30s)));
    CHECK(!waiting.await_end(os::Deadline::after(1ms)));
  }
  CHECK(trace == "fwu");
}

TEST_CASE("the HTTP server bounds what a peer can hold, and closes it at the end", "[mcp]") {
  std::optional<net::HttpServer> server;
  const auto start = [&](net::ServerLimits limits) {
    server.emplace(net::ListenAddress(), limits,
                   [](net::Visit& visit) { visit.respond(200, {}, visit.body()); });
  };
  const auto sending = [&](std::string_view bytes) {
    std::unique_ptr<net::Stream> stream = net::connect_tcp(net::Url::parse(server->origin()), 30s);
    stream->write(bytes, 30s);
    return stream;
  };
  start({.body = 4});
  CHECK_THAT(
      read_to_end(*sending("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n")),
      EndsWith("\r\n\r\nhi"));
  CHECK_THAT(read_to_end(*sending("POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\n")),
             StartsWith("HTTP/1.1 413"));
  CHECK_THAT(read_to_end(*sending("\x16\x03\x01 hello\r\n\r\n")), StartsWith("HTTP/1.1 400"));

  start({.head = 20ms, .transfer = 20ms});
  CHECK_THAT(read_to_end(*sending("POST / HT")), StartsWith("HTTP/1.1 408"));
  CHECK_THAT(read_to_end(*sending("POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\nhe")),
             StartsWith("HTTP/1.1 408"));

  start({.connections = 1, .head = 1h});
  const std::unique_ptr<net::Stream> stalled = sending("");
  CHECK_THAT(read_to_end(*sending("")), StartsWith("HTTP/1.1 503"));
  server.reset();
  CHECK(read_to_end(*stalled).empty());
}

TEST_CASE("a host name that starts like an address is not taken for that address", "[mcp]") {
  const net::Url url = net::Url::parse("http://u:p@127.0.0.1.example.com:81/a/b");
  CHECK(url.shown() == "http://127.0.0.1.example.com:81/a/b");
  CHECK(url.follow("c").shown() == "http://127.0.0.1.example.com:81/a/c");
  CHECK(url.follow("//10.0.0.1-x.example.com/d").shown() == "http://10.0.0.1-x.example.com/d");
}

TEST_CASE("an address to listen on is loopback unless it names a host", "[mcp]") {
  for (const char* text : {"80", ":80", "localhost:80", "[::1]:80", "127.1.2.3:80"})
    CHECK(net::is_loopback_host(net::ListenAddress::parse(text).value().host));
  CHECK(!net::is_loopback_host(net::ListenAddress::parse("0.0.0.0:80").value().host));
  for (const char* text : {"", "host", "70000", "::1:80", "http://localhost:80"})
    CHECK(!net::ListenAddress::parse(text));
}

}  // namespace zero::test
