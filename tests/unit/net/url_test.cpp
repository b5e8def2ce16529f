#include "net/url.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("a host name that starts like an address is not taken for that address", "[net]") {
  const net::Url url = net::Url::parse("http://u:p@127.0.0.1.example.com:81/a/b");
  CHECK(url.shown() == "http://127.0.0.1.example.com:81/a/b");
  CHECK(url.follow("c").shown() == "http://127.0.0.1.example.com:81/a/c");
  CHECK(url.follow("//10.0.0.1-x.example.com/d").shown() == "http://10.0.0.1-x.example.com/d");
}

}  // namespace
}  // namespace zero::test
