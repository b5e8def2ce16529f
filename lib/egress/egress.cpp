#include "egress/egress.hpp"

#include <algorithm>
#include <array>

#include "egress/byte_relay.hpp"
#include "egress/http_relay.hpp"
#include "net/proxy.hpp"
#include "net/public_address.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "net/tunnel.hpp"
#include "os/coroutine.hpp"
#include "os/wait.hpp"

namespace zero::egress {
namespace {

constexpr Duration dial_timeout = 15s;
constexpr uint16_t http_port = 80;
constexpr uint16_t https_port = 443;

/// Leaves the bytes where they are. In some protocols the server speaks first, and the client then says
/// nothing yet.
Greeting await_greeting(int client, int upstream) {
  std::array<char, 64 * KiB> buffer;
  std::array<pollfd, 2> events{{{client, POLLIN | POLLRDHUP, 0}, {upstream, POLLIN, 0}}};
  while (os::wait_for(events, os::Deadline::never()) && events[0].revents != 0) {
    const ssize_t size = recv(client, buffer.data(), buffer.size(), MSG_PEEK | MSG_DONTWAIT);
    if (size <= 0) break;
    Greeting greeting = read_greeting({buffer.data(), static_cast<size_t>(size)});
    if (greeting.kind != Greeting::Kind::incomplete) return greeting;
    if (size == std::ssize(buffer)) return {Greeting::Kind::broken};
    if ((events[0].revents & POLLRDHUP) != 0 || events[1].revents != 0) break;
    set_low_water_mark(client, size + 1);
  }
  return {Greeting::Kind::other};
}

}  // namespace

std::optional<Egress::Route> Egress::connect(const std::string& address, uint16_t port, bool is_open) {
  Route route{address, port, is_open, names.names_of(address)};
  std::erase_if(route.names, [&](const std::string& name) { return !grants_.allows_host(name, port); });
  // On an open network we didn't answer the lookup, so only the greeting will tell whom the connection is
  // for.
  const auto may_be_for = [&](const grant::Secret& secret) {
    return secret.host.port() == 0 ? port == http_port || port == https_port : port == secret.host.port();
  };
  const bool may_need_secret = is_open && !net::is_metadata(*net::parse_address(address)) &&
                               std::ranges::any_of(grants_.secrets, may_be_for);
  if (route.names.empty() && !may_need_secret) return std::nullopt;
  route.upstream = dial(names.is_placeholder(address) ? route.names.front() : address, port);
  return route;
}

/// A numeric address is dialled as it is, since its name was looked up once already.
std::unique_ptr<net::Stream> Egress::dial(const std::string& host, uint16_t port) const {
  const net::Url url{.scheme = "https", .host = host, .port = port};
  const std::optional<net::Url> proxy =
      net::parse_address(host) ? std::nullopt : net::proxy_for(url, environment_);
  if (proxy && proxy->scheme == "https")
    throw Error("a command's connection can't go through a proxy that speaks TLS");
  std::unique_ptr<net::Stream> stream = net::connect_tcp(proxy.value_or(url), dial_timeout);
  if (proxy) net::open_tunnel(*stream, *proxy, url, dial_timeout);
  return stream;
}

void Egress::relay(os::Fd client_socket, Route route) {
  std::unique_ptr<net::Stream> client = net::adopt_tcp(std::move(client_socket), "a command");
  const Greeting greeting = await_greeting(client->descriptor(), route.upstream->descriptor());
  set_low_water_mark(client->descriptor(), 1);
  if (greeting.kind == Greeting::Kind::http) return relay_http(*client, route);
  if (greeting.kind == Greeting::Kind::tls) {
    const std::optional<std::string> host =
        greeting.server_name.empty() ? route.address : grant::normal_host(greeting.server_name);
    if (!greeting.server_name.empty() && !admits(route, host)) return;
    if (host && !secrets_for(*host, route, true).empty()) {
      client = net::serve_tls(std::move(client), authority_.value().identity_of(*host));
      net::RequestReader requests(*client);
      return relay_with_secrets(*client, requests, requests.next(), route, *host, true);
    }
  } else if (!route.is_open &&
             (greeting.kind == Greeting::Kind::broken || route.port == http_port ||
              route.port == https_port) &&
             !grants_.allows_host(route.address, route.port)) {
    return;  // a web server might find another host's name in what we could not read
  }
  ByteRelay bytes;
  const os::Coroutine outward([&] { bytes.copy(client->descriptor(), route.upstream->descriptor()); });
  bytes.copy(route.upstream->descriptor(), client->descriptor());
  outward.await_end();
}

/// A rule that names the address itself allows whatever is served there.
bool Egress::admits(const Route& route, const std::optional<std::string>& host) const {
  const bool is_admitted = route.is_open || grants_.allows_host(route.address, route.port) ||
                           (host && (grants_.allows_host(*host, route.port) || *host == route.address));
  if (!is_admitted && on_other_host) on_other_host(host.value_or(route.address));
  return is_admitted;
}

/// A secret crosses the Internet in the clear only if its rule names that port.
Egress::Secrets Egress::secrets_for(const std::string& host, const Route& route, bool is_tls) const {
  const bool is_near = std::ranges::count(route.names, host) > 0 && !names.is_placeholder(route.address) &&
                       !net::is_public(*net::parse_address(route.address));
  Secrets secrets;
  for (const grant::Secret& secret : grants_.secrets) {
    if (secret.host.matches(host, route.port) &&
        (is_tls || is_near || (secret.host.port() != 0 && route.port != https_port)))
      secrets.push_back(&secret);
  }
  return secrets;
}

void Egress::relay_http(net::Stream& client, Route& route) {
  net::RequestReader requests(client);
  std::optional<net::RequestHead> head = requests.next();
  if (const auto host = head ? host_of(*head) : std::nullopt;
      host && !secrets_for(*host, route, false).empty())
    return relay_with_secrets(client, requests, std::move(head), route, *host, false);
  ByteRelay bytes;
  const os::Coroutine inward([&] { bytes.copy(route.upstream->descriptor(), client.descriptor()); });
  for (; head; head = requests.next()) {
    if (!admits(route, host_of(*head)))
      return refuse(client, 403, "zero's sandbox allows no such request to this address");
    bytes.note_other_traffic();
    forward_request(*head, requests, client, *route.upstream);
  }
  shutdown(route.upstream->descriptor(), SHUT_WR);
  inward.await_end();
}

void Egress::relay_with_secrets(net::Stream& client, net::RequestReader& requests,
                                std::optional<net::RequestHead> head, Route& route, const std::string& host,
                                bool is_tls) {
  Scrubber scrubber;
  std::unique_ptr<net::Stream> upstream;
  for (; head; head = requests.next()) {
    if (host_of(*head) != host)
      return refuse(client, 403, concat("zero's sandbox passes on only plain requests for ", host, " here"));
    try {
      if (!upstream || upstream->has_pending_input()) upstream = dial_for_secret(route, host, is_tls);
    } catch (const Error& error) {
      return refuse(client, 502, concat("zero: ", error.what()));
    }
    inject(head->headers, secrets_for(host, route, is_tls), scrubber);
    forward_request(*head, requests, client, *upstream);
    if (!forward_response(*head, *upstream, client, scrubber)) upstream.reset();
  }
}

/// The command chose the address, so that counts only if it is known to be this host's.
std::unique_ptr<net::Stream> Egress::dial_for_secret(Route& route, const std::string& host, bool is_tls) {
  const bool is_its_address = std::ranges::count(route.names, host) > 0;
  std::unique_ptr<net::Stream> stream = std::exchange(route.upstream, nullptr);
  if (!stream || !is_its_address)
    stream = dial(is_its_address && !names.is_placeholder(route.address) ? route.address : host, route.port);
  return is_tls ? net::start_tls(std::move(stream), host, trust(), dial_timeout) : std::move(stream);
}

Strings Egress::authorities() {
  if (!authority_) authority_.emplace();
  Strings all;
  try {
    all = trust().encoded();
  } catch (const Error&) {
    // A host with no authorities can still use a secret without TLS, and hears of them when it needs them.
  }
  all.push_back(authority_->certificate());
  return all;
}

}  // namespace zero::egress
