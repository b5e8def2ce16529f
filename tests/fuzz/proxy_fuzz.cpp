// Three lines: a URL, all_proxy and no_proxy.
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "net/proxy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [address, rest] = cut({reinterpret_cast<const char*>(data), size}, '\n');
  const auto [proxy, no_proxy] = cut(rest, '\n');
  os::Environment environment;
  environment.set("all_proxy", std::string(proxy));
  environment.set("no_proxy", std::string(no_proxy));
  try {
    const net::Url url = net::Url::parse(address);
    // These go into a request's head as they are.
    if ((url.authority() + url.target()).find_first_of(" \r\n") != npos) std::abort();
    net::proxy_for(url, environment);
  } catch (const Error&) {
  }
  return 0;
}
