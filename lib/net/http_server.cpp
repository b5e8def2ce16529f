#include "net/http_server.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include <array>
#include <cerrno>
#include <list>

#include "base/error.hpp"
#include "net/resolver.hpp"
#include "os/wait.hpp"

namespace zero::net {
namespace {

namespace web = boost::beast::http;

constexpr size_t max_request_head = 32 * KiB;
constexpr Duration time_to_read_farewell = 1s;

/// A request that is answered with this status and nothing more.
class BadRequest : public Error {
 public:
  explicit BadRequest(web::status why) : Error("bad request"), status(static_cast<int>(why)) {}
  int status;
};

std::string response_head(int status, const Headers& headers) {
  const std::string reason(web::obsolete_reason(web::int_to_status(status)));
  std::string head = concat("HTTP/1.1 ", status, " ", reason, "\r\nConnection: close\r\n");
  for (const auto& [name, value] : headers) head += concat(name, ": ", value, "\r\n");
  return head + "\r\n";
}

/// Without waiting: a few bytes always fit in a connection that has been sent nothing.
void turn_away(int socket, int status) {
  const std::string head = response_head(status, {{"Content-Length", "0"}});
  send(socket, head.data(), head.size(), MSG_NOSIGNAL);
}

/// Closing a socket that has unread input resets it, and the client may then lose the response.
void linger(int socket) {
  shutdown(socket, SHUT_WR);
  const os::Deadline deadline = os::Deadline::after(time_to_read_farewell);
  std::array<char, 64 * KiB> ignored;
  while (!deadline.passed() && os::wait_readable(socket, deadline) &&
         recv(socket, ignored.data(), ignored.size(), 0) > 0) {
  }
}

os::Fd listen_on(const Url& url) {
  const Address address = resolve(url, os::Deadline::after(30s)).front();
  os::Fd fd(socket(address.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int on = 1;
  if (!fd || setsockopt(fd.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
      bind(fd.get(), reinterpret_cast<const sockaddr*>(&address.storage), address.size) != 0 ||
      listen(fd.get(), SOMAXCONN) != 0) {
    const int error = errno;
    throw Error(Exit::setup, SystemError("cannot listen on " + url.host_and_port(), error).what());
  }
  return fd;
}

uint16_t bound_port(const os::Fd& listener) {
  sockaddr_in6 address{};  // the port is in the same place for both families
  socklen_t size = sizeof address;
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

}  // namespace

std::optional<ListenAddress> ListenAddress::parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::optional<int64_t> port = parse_count(text.substr(colon + 1));
  if (!port || *port > UINT16_MAX) return std::nullopt;
  ListenAddress address{.port = static_cast<uint16_t>(*port)};
  if (colon == npos || colon == 0) return address;
  try {
    address.host = Url::parse(concat("http://", text.substr(0, colon), ":1")).host;
  } catch (const Error&) {
    return std::nullopt;
  }
  return address;
}

bool is_loopback_host(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &v4) == 1 && ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET) ||
         (inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

struct Visit::Parser : web::request_parser<web::string_body> {};

Visit::Visit(int socket, const ServerLimits& limits)
    : socket_(socket), limits_(limits), parser_(std::make_unique<Parser>()) {
  parser_->header_limit(max_request_head);
  parser_->body_limit(limits.body);
  const os::Deadline deadline = os::Deadline::after(limits.head);
  while (!parser_->is_header_done()) advance(deadline);
}

Visit::~Visit() = default;

std::string Visit::method() const {
  return parser_->get().method_string();
}

std::string Visit::target() const {
  return parser_->get().target();
}

std::string Visit::header(std::string_view name) const {
  return parser_->get()[name];
}

const std::string& Visit::body() {
  if (!parser_->is_done() && lowercase(header("expect")) == "100-continue")
    write("HTTP/1.1 100 Continue\r\n\r\n");
  const os::Deadline deadline = os::Deadline::after(limits_.transfer);
  while (!parser_->is_done()) advance(deadline);
  return parser_->get().body();
}

/// Parses what is at hand or, if that is too little, reads more.
void Visit::advance(os::Deadline deadline) {
  boost::beast::error_code error;
  const size_t used = unparsed_.empty() ? 0 : parser_->put(boost::asio::buffer(unparsed_), error);
  unparsed_.erase(0, used);
  if (error == web::error::body_limit) throw BadRequest(web::status::payload_too_large);
  if (error && error != web::error::need_more) throw BadRequest(web::status::bad_request);
  if (used > 0) return;
  if (unparsed_.size() > max_request_head) throw BadRequest(web::status::bad_request);
  if (deadline.passed() || !os::wait_readable(socket_, deadline))
    throw BadRequest(web::status::request_timeout);
  std::array<char, 64 * KiB> buffer;
  const std::string_view bytes = os::read_some(socket_, buffer, "from the client");
  if (bytes.empty()) throw BadRequest(web::status::bad_request);
  unparsed_ += bytes;
}

void Visit::respond(int status, const Headers& headers, std::string_view body) {
  Headers all = headers;
  all.emplace_back("Content-Length", std::to_string(body.size()));
  write(concat(response_head(status, all), body));
}

void Visit::start_response(int status, const Headers& headers) {
  write(response_head(status, headers));
}

void Visit::write(std::string_view bytes) {
  const os::Deadline deadline = os::Deadline::after(limits_.transfer);
  while (!bytes.empty()) {
    const ssize_t size = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EAGAIN) throw SystemError("cannot write to the client");
    if (size < 0 && !os::wait_writable(socket_, deadline)) throw Error("the client does not read");
    if (size > 0) bytes.remove_prefix(size);
  }
}

HttpServer::HttpServer(const ListenAddress& address, ServerLimits limits, Handler handler)
    : limits_(limits), handler_(std::move(handler)) {
  Url url{.scheme = "http", .host = address.host, .port = address.port};
  listener_ = listen_on(url);
  url.port = bound_port(listener_);
  origin_ = url.origin();
  acceptor_.emplace([this] { accept_all(); });
}

void HttpServer::accept_all() {
  std::list<os::Strand> connections;
  while (os::wait_readable(listener_.get(), os::Deadline::never())) {
    os::Fd accepted(accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    connections.remove_if(std::mem_fn(&os::Strand::has_ended));
    if (!accepted) {
      os::sleep_for(10ms);  // out of descriptors, the listener stays readable
    } else if (connections.size() >= limits_.connections) {
      turn_away(accepted.get(), static_cast<int>(web::status::service_unavailable));
    } else {
      connections.emplace_back([this, held = std::make_shared<os::Fd>(std::move(accepted))] {
        const os::Fd socket = std::move(*held);
        serve(socket.get());
      });
    }
  }
}

void HttpServer::serve(int socket) {
  try {
    Visit visit(socket, limits_);
    handler_(visit);
  } catch (const BadRequest& request) {
    turn_away(socket, request.status);
  }
  linger(socket);
}

}  // namespace zero::net
