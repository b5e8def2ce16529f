#include "net/proxy.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

std::string proxy_of(std::string_view url, os::Environment::Variables variables) {
  const std::optional<net::Url> proxy =
      net::proxy_for(net::Url::parse(url), os::Environment(std::move(variables)));
  return proxy ? concat(proxy->scheme, "://", proxy->host_and_port()) : "direct";
}

TEST_CASE("the proxy variables are read as curl reads them", "[net]") {
  CHECK(proxy_of("https://a.test", {{"https_proxy", "p:1"}, {"HTTPS_PROXY", "q:2"}}) == "http://p:1");
  CHECK(proxy_of("https://a.test", {{"HTTPS_PROXY", "https://q/"}, {"all_proxy", "r"}}) == "https://q:443");
  CHECK(proxy_of("https://a.test", {{"http_proxy", "p:1"}}) == "direct");
  CHECK(proxy_of("http://a.test", {{"HTTP_PROXY", "p:1"}, {"https_proxy", "q:2"}}) == "direct");
  CHECK(proxy_of("http://a.test", {{"ALL_PROXY", "socks5h://[::1]"}}) == "socks5h://[::1]:1080");
  CHECK(proxy_of("http://a.test", {{"http_proxy", "p"}, {"NO_PROXY", "a.test"}}) == "direct");
  CHECK(proxy_of("http://a.test", {{"http_proxy", "p"}, {"NO_PROXY", "a.test"}, {"no_proxy", "b"}}) ==
        "http://p:1080");
}

TEST_CASE("no_proxy holds hosts, domains and address blocks", "[net]") {
  const auto [host, no_proxy, exempt] = GENERATE(table<std::string, std::string, bool>({
      {"api.a.test", "*", true},
      {"api.a.test", "b.test, A.TEST", true},
      {"a.test.", ".a.test", true},
      {"data.test", "a.test", false},
      {"a.test", "api.a.test", false},
      {"localhost", "", false},
      {"192.0.2.130", "192.0.2.128/25", true},
      {"192.0.2.127", "192.0.2.128/25", false},
      {"192.0.2.1", "2.1", false},
      {"192.0.2.1", "192.0.2.1/33", false},
      {"[2001:db8::1]", "2001:db8::/32", true},
      {"[::1]", "127.0.0.1,::1", true},
  }));
  INFO(host << " in " << no_proxy);
  CHECK((proxy_of("https://" + host, {{"https_proxy", "p:1"}, {"no_proxy", no_proxy}}) == "direct") ==
        exempt);
}

}  // namespace
}  // namespace zero::test
