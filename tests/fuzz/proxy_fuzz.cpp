// Three lines: a URL, all_proxy and no_proxy. The whole input is also what a proxy answers.
#include <cstdlib>

#include "../support/memory_stream.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "net/form.hpp"
#include "net/http_server.hpp"
#include "net/proxy.hpp"
#include "net/tunnel.hpp"

namespace {

using namespace zero;

void check_choice(std::string_view text) {
  const auto [address, rest] = cut(text, '\n');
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
}

/// What is left to read once the tunnel is open, or nothing if it was refused. With socks5h, no name is
/// looked up.
std::optional<std::string> after_socks_reply(std::string_view answer, size_t step) {
  const net::Url proxy{.scheme = "socks5h", .user = "user", .host = "proxy.test", .port = 1080};
  test::MemoryStream stream(answer, step, step);
  try {
    net::open_tunnel(stream, proxy, {.scheme = "https", .host = "far.test", .port = 443}, 0ms);
  } catch (const Error&) {
    return std::nullopt;
  }
  std::string left;
  for (char byte = 0; !stream.read({&byte, 1}, 0ms).empty();) left += byte;
  return left;
}

void check_socks(std::string_view answer) {
  const std::optional<std::string> left = after_socks_reply(answer, MiB);
  if (left != after_socks_reply(answer, 1)) std::abort();
  // The reply is taken whole, and no byte of the far end's with it.
  if (left && after_socks_reply(concat(answer, "far end"), MiB) != *left + "far end") std::abort();
  if (left && after_socks_reply(answer.substr(0, answer.size() - left->size() - 1), MiB)) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  check_choice(text);
  check_socks(text);
  net::ListenAddress::parse(text);
  net::decode_form(text);
  if (net::decode_form(net::encode_form({{"name", text}}))["name"] != text) std::abort();
  return 0;
}
