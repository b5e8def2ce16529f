#include "net/http_client.hpp"

#include <malloc.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "net/proxy.hpp"
#include "net/stream.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "net/tunnel.hpp"
#include "os/clock.hpp"

namespace zero::net {
namespace {

constexpr int max_redirects = 5;

/// Plain HTTP is handed to an HTTP proxy as it is. All else goes through a tunnel.
bool is_forwarded(const Url& url, const std::optional<Url>& proxy) {
  return proxy && proxy->scheme.starts_with("http") && url.scheme == "http";
}

void check_header(const std::string& name, const std::string& value) {
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; };
  if (name.empty() || name.find_first_of(": \t") != std::string::npos ||
      std::ranges::any_of(name + value, is_control)) {
    throw Error(Exit::setup,
                concat("the header '", name, "' has a line break or another character that HTTP forbids"));
  }
}

std::string head_of(const Request& request, const std::optional<Url>& proxy) {
  const Url& url = request.url;
  Headers headers = request.headers;
  const bool forwarded = is_forwarded(url, proxy);
  if (forwarded && !proxy->user.empty())
    add_default(headers, "Proxy-Authorization", basic_authorization(*proxy));
  if (!url.user.empty()) add_default(headers, "Authorization", basic_authorization(url));
  if (request.method != "GET") add_default(headers, "Content-Length", std::to_string(request.body.size()));
  add_default(headers, "Accept-Encoding", "identity");  // with none, a server may choose any
  add_default(headers, "User-Agent", concat("zero/", version()));
  add_default(headers, "Host", url.authority());

  if (url.target().find_first_of(" \t\r\n") != std::string::npos)
    throw Error(Exit::setup, "a URL cannot hold white space");
  std::string head =
      concat(request.method, " ", forwarded ? url.origin() : "", url.target(), " HTTP/1.1\r\n");
  for (const auto& [name, value] : headers) {
    check_header(name, value);
    head += concat(name, ": ", value, "\r\n");
  }
  return head + "\r\n";
}

/// A stream that fails at a deadline, however steadily its peer trickles. That replaces each call's timeout.
class TimedStream : public Stream {
 public:
  TimedStream(std::unique_ptr<Stream> inner, os::Deadline deadline)
      : inner_(std::move(inner)), deadline_(deadline) {}

  std::string_view read(std::span<char> buffer, Duration /*timeout*/) override {
    return inner_->read(buffer, time_until(deadline_));
  }
  void write(std::string_view bytes, Duration /*timeout*/) override {
    inner_->write(bytes, time_until(deadline_));
  }
  bool has_pending_input() const override { return inner_->has_pending_input(); }

  /// Never 0, which would mean no limit.
  static Duration time_until(os::Deadline deadline) {
    const Duration left(deadline.poll_timeout());
    if (left <= 0ms) throw Error(Exit::try_later, "the answer took too long");
    return left;
  }

 private:
  std::unique_ptr<Stream> inner_;
  os::Deadline deadline_;
};

}  // namespace

void add_default(Headers& headers, std::string_view name, std::string_view value) {
  const auto is_given = [&](const auto& header) { return lowercase(header.first) == lowercase(name); };
  if (std::ranges::none_of(headers, is_given)) headers.emplace(headers.begin(), name, value);
}

Response& HttpClient::send_once(const Request& request, const std::vector<Address>& addresses,
                                os::Deadline deadline) {
  const Url& url = request.url;
  const std::optional<Url> proxy = proxy_for(url, environment_);
  const bool pinned = !addresses.empty();
  const bool forwarded = !pinned && is_forwarded(url, proxy);
  const Url first_hop = proxy.value_or(url);
  Url far_end = url;
  if (pinned) far_end.host = to_text(addresses.front());
  response_.reset();
  origin_.clear();
  stream_ = std::make_unique<TimedStream>(
      connect_tcp(first_hop, pinned && !proxy ? addresses : resolve(first_hop, deadline), deadline),
      deadline);
  reach(url, proxy, forwarded ? std::nullopt : std::optional(far_end));
  transmit(request, forwarded ? proxy : std::nullopt);
  return *response_;
}

Response& HttpClient::send(Request request) {
  for (int redirects = 0; redirects <= max_redirects; ++redirects) {
    exchange(request);
    const std::string location = response_->header("location");
    if (response_->status() / 100 != 3 || location.empty()) return *response_;
    const Url next = request.url.follow(location);
    const bool keeps_method =
        request.method == "GET" || response_->status() == 307 || response_->status() == 308;
    if (!keeps_method || next.origin() != request.url.origin()) {
      throw RedirectRefused(concat(request.url.shown(), " redirects to ", next.shown(),
                                   ", which is not followed; if it is right, configure that address"));
    }
    request.url.path = next.path;
    request.url.query = next.query;
  }
  throw RedirectRefused(concat(request.url.origin(), " redirects more than ", max_redirects, " times"));
}

void HttpClient::exchange(const Request& request) {
  const std::optional<Url> proxy = proxy_for(request.url, environment_);
  if (can_reuse_connection(request.url)) {
    const os::Deadline silence = os::Deadline::after_unless_zero(timeouts_.idle);
    try {
      return transmit(request, proxy);
    } catch (const Error&) {
      // A server may close an idle connection just as we use it. That is no failure; a long silence is.
      if (silence.passed() || !request.repeatable) throw;
    }
  }
  connect(request.url, proxy);
  transmit(request, proxy);
}

bool HttpClient::can_reuse_connection(const Url& url) {
  if (!response_ || origin_ != url.origin()) return false;
  // The caller stops reading at the closing event, and the last chunk comes right behind it.
  response_->read_up_to(64 * KiB, 50ms);
  return response_->leaves_connection_open() && !stream_->has_pending_input();
}

void HttpClient::connect(const Url& url, const std::optional<Url>& proxy) {
  response_.reset();
  origin_ = url.origin();
  stream_ = connect_tcp(proxy.value_or(url), timeouts_.connect);
  reach(url, proxy, is_forwarded(url, proxy) ? std::nullopt : std::optional(url));
}

void HttpClient::reach(const Url& url, const std::optional<Url>& proxy,
                       const std::optional<Url>& tunnel_end) {
  if (proxy) start_tls_if_needed(*proxy);
  if (proxy && tunnel_end) open_tunnel(*stream_, *proxy, *tunnel_end, timeouts_.connect);
  start_tls_if_needed(url);
}

void HttpClient::start_tls_if_needed(const Url& url) {
  if (url.scheme != "https") return;
  stream_ = start_tls(std::move(stream_), url.host, CertificateStore(environment_), timeouts_.connect);
  malloc_trim(0);  // the authorities were most of the heap, and a connection may now idle for long
}

void HttpClient::transmit(const Request& request, const std::optional<Url>& proxy) {
  response_.reset();
  const std::string head = head_of(request, proxy);
  // The start of the body shares the head's packet; a long one is not copied for that.
  const std::string_view start = request.body.substr(0, 16 * KiB);
  try {
    stream_->write(concat(head, start), timeouts_.idle);
    stream_->write(request.body.substr(start.size()), timeouts_.idle);
  } catch (const Error&) {
    // A server may refuse a request, and hang up, before it has all of it. Its answer says why.
    if (!stream_->has_pending_input()) throw;
  }
  response_.emplace(*stream_, request.url.host_and_port(), timeouts_.idle);
  constexpr int wants_login = 407;
  if (proxy && response_->status() == wants_login) throw proxy_refusal(*proxy, request.url, wants_login);
}

}  // namespace zero::net
