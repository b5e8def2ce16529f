#include "net/http_server.hpp"

#include <array>

#include "net/tcp.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

std::string read_to_end(net::Stream& stream) {
  std::string all;
  std::array<char, KiB> buffer;
  for (std::string_view piece; !(piece = stream.read(buffer, 30s)).empty();) all += piece;
  return all;
}

TEST_CASE("the HTTP server bounds what a peer can hold, and closes it at the end", "[net]") {
  std::optional<net::HttpServer> server;
  const auto start = [&](net::ServerLimits limits) {
    server.emplace(net::ListenAddress(), limits,
                   [](net::ServerExchange& visit) { visit.respond(200, {}, visit.body()); });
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

TEST_CASE("an address to listen on is loopback unless it names a host", "[net]") {
  for (const char* text : {"80", ":80", "localhost:80", "[::1]:80", "127.1.2.3:80"})
    CHECK(net::is_loopback_host(net::ListenAddress::parse(text).value().host));
  CHECK(!net::is_loopback_host(net::ListenAddress::parse("0.0.0.0:80").value().host));
  for (const char* text : {"", "host", "70000", "::1:80", "http://localhost:80"})
    CHECK(!net::ListenAddress::parse(text));
}

}  // namespace
}  // namespace zero::test
