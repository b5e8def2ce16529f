#include <arpa/inet.h>

#include "net/http_client.hpp"
#include "net/public_address.hpp"
#include "support/check.hpp"
#include "support/http_server.hpp"
#include "web/fetch.hpp"

namespace zero::test {
namespace {

/// Only parses: nothing is looked up or dialled.
net::Address numeric_address(const std::string& text) {
  net::Address address{};
  const bool is_v6 = contains(text, ":");
  address.storage.ss_family = is_v6 ? AF_INET6 : AF_INET;
  void* const v4 = &reinterpret_cast<sockaddr_in*>(&address.storage)->sin_addr;
  void* const v6 = &reinterpret_cast<sockaddr_in6*>(&address.storage)->sin6_addr;
  REQUIRE(inet_pton(address.storage.ss_family, text.c_str(), is_v6 ? v6 : v4) == 1);
  return address;
}

TEST_CASE("only what the Internet routes is public", "[web]") {
  const auto [addresses, is_public] = GENERATE(table<std::string, bool>({
      {"0.0.0.0 10.1.2.3 100.64.0.0 100.127.255.255 127.0.0.1 127.255.0.1 168.63.129.16 169.254.169.254 "
       "172.16.0.0 172.31.255.255 192.0.0.192 192.168.1.1 198.19.0.1 203.0.113.1 224.0.0.1 240.0.0.1 "
       "255.255.255.255",
       false},
      {":: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 "
       "fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1",
       false},
      {"1.0.0.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255",
       true},
      {"2001:200::1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1", true},
  }));
  for (const std::string& text : split(addresses, " ")) {
    INFO(text);
    CHECK(net::is_public(numeric_address(text)) == is_public);
  }
}

TEST_CASE("the address that was checked is dialled, also through a proxy", "[web]") {
  const HttpServer server([](const HttpRequest& request, HttpConnection& connection) {
    request.method == "CONNECT" ? connection.send_raw("HTTP/1.1 200 OK\r\n\r\n")
                                : connection.respond(200, "ok");
  });
  const bool proxied = GENERATE(false, true);
  os::Environment environment;
  if (proxied) environment.set("http_proxy", server.url());
  const net::Url local = net::Url::parse(server.url());
  const os::Deadline deadline = os::Deadline::after(60s);
  net::HttpClient client(environment, {});
  // By this name, the request would go to another address of loopback, where nothing listens.
  const net::Url url = net::Url::parse(concat("http://127.0.0.2:", server.port(), "/page"));
  CHECK(client.send_once({"GET", url}, net::resolve(local, deadline), deadline).status() == 200);
  CHECK(server.requests().front().target == (proxied ? local.host_and_port() : "/page"));
  CHECK(server.requests().back().target == "/page");
  CHECK(server.requests().back().header("host") == url.host_and_port());
}

TEST_CASE("a fetch ends in time, however busy the server seems", "[web]") {
  std::atomic<bool> over = false;
  const bool stalls = GENERATE(true, false);
  const HttpServer server([&](const HttpRequest&, HttpConnection& connection) {
    if (stalls) return connection.stall();
    while (!over) connection.send_raw("HTTP/1.1 102 Processing\r\n\r\n");
  });
  CHECK_THROWS_WITH(web::fetch(net::Url::parse(server.url()), {{"127.0.0.1"}, 200ms}, {}),
                    Contains("was silent") || Contains("took too long"));
  over = true;
}

}  // namespace
}  // namespace zero::test
