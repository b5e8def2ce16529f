#include "net/tunnel.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "net/resolver.hpp"
#include "net/response.hpp"

namespace zero::net {
namespace {

using namespace std::string_literals;

void connect_by_http(Stream& stream, const Url& proxy, const Url& url, Duration timeout) {
  const std::string login =
      proxy.user.empty() ? "" : concat("Proxy-Authorization: ", basic_authorization(proxy), "\r\n");
  stream.write(concat("CONNECT ", url.host_and_port(), " HTTP/1.1\r\nHost: ", url.host_and_port(), "\r\n",
                      login, "\r\n"),
               timeout);
  const int status = Response(stream, proxy.host_and_port(), timeout, Response::Body::none).status();
  if (status / 100 != 2) throw proxy_refusal(proxy, url, status);
}

/// RFC 1928, with the login of RFC 1929.
class Socks5 {
 public:
  Socks5(Stream& stream, const Url& proxy, Duration timeout)
      : stream_(stream), proxy_(proxy), timeout_(timeout) {}

  void log_in() {
    const std::string chosen = exchange(proxy_.user.empty() ? "\5\1\0"s : "\5\2\0\2"s, 2);
    if (chosen == "\5\0"s) return;
    if (chosen != "\5\2"s || exchange("\1" + counted(proxy_.user) + counted(proxy_.password), 2)[1] != 0) {
      throw failure(Exit::setup, "refused the login");
    }
  }

  void connect(const Url& url) {
    const std::string port{static_cast<char>(url.port >> 8), static_cast<char>(url.port)};
    const std::string reply = exchange("\5\1\0"s + destination(url) + port, 5);
    constexpr char forbidden = 2;
    if (reply[1] != 0) {
      throw failure(reply[1] == forbidden ? Exit::setup : Exit::try_later,
                    "did not connect to " + url.host_and_port());
    }
    // The rest of the reply is the address that the proxy bound, whose first byte was read, and its port.
    const size_t named_size = 1 + static_cast<unsigned char>(reply[4]);
    exchange("", (reply[3] == 1 ? 4 : reply[3] == 4 ? 16 : named_size) + 1);
  }

 private:
  static std::string counted(const std::string& text) {
    if (text.size() > 255) throw Error(Exit::setup, "a name or password is too long for SOCKS5");
    return static_cast<char>(text.size()) + text;
  }

  /// With socks5h the proxy resolves the name; with socks5 we do.
  std::string destination(const Url& url) const {
    if (proxy_.scheme == "socks5h") return "\3" + counted(url.host);
    // The request holds one address, and the proxy may lack IPv6 though this host has it.
    const Address address = std::ranges::min(resolve(url, os::Deadline::after_unless_zero(timeout_)), {},
                                             [](const Address& one) { return bytes_in(one).size(); });
    const AddressBytes bytes = bytes_in(address);
    return (bytes.size() == 4 ? "\1" : "\4") + std::string(bytes.begin(), bytes.end());
  }

  std::string exchange(std::string_view message, size_t reply_size) {
    stream_.write(message, timeout_);
    std::string reply(reply_size, '\0');
    for (std::span<char> rest(reply); !rest.empty();) {
      const size_t size = stream_.read(rest, timeout_).size();
      if (size == 0) throw failure(Exit::try_later, "hung up");
      rest = rest.subspan(size);
    }
    return reply;
  }

  Error failure(Exit exit, std::string_view what) const {
    return {exit, concat("the proxy ", proxy_.host_and_port(), " ", what)};
  }

  Stream& stream_;
  const Url& proxy_;
  Duration timeout_;
};

}  // namespace

void open_tunnel(Stream& stream, const Url& proxy, const Url& url, Duration timeout) {
  if (proxy.scheme.starts_with("http")) return connect_by_http(stream, proxy, url, timeout);
  Socks5 socks(stream, proxy, timeout);
  socks.log_in();
  socks.connect(url);
}

Error proxy_refusal(const Url& proxy, const Url& url, int status) {
  return {status >= 500 ? Exit::try_later : Exit::setup,
          concat("the proxy ", proxy.host_and_port(), " answered HTTP ", status, " when asked for ",
                 url.host_and_port(),
                 status == 407 || status == 401 ? "; put its user:password@ in the proxy's URL" : "")};
}

std::string basic_authorization(const Url& url) {
  return "Basic " + to_base64(concat(url.user, ":", url.password));
}

}  // namespace zero::net
