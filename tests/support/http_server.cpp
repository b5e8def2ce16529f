#include "support/http_server.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include "base/duration.hpp"
#include "base/error.hpp"

namespace zero::test {
namespace {

os::Fd listen_on(const std::string& address) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.c_str(), "0", &hints, &found) != 0) throw Error("bad address " + address);
  os::Fd listener(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const bool bound = bind(listener.get(), found->ai_addr, found->ai_addrlen) == 0;
  freeaddrinfo(found);
  if (!bound || listen(listener.get(), SOMAXCONN) != 0) throw SystemError("cannot listen on " + address);
  return listener;
}

uint16_t port_of(const os::Fd& listener) {
  sockaddr_in6 address{};  // the port is in the same place for IPv4
  socklen_t size = sizeof address;
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

std::string response_head(int status, const HeaderMap& headers) {
  std::string head = concat("HTTP/1.1 ", status, " Status\r\n");
  for (const auto& [name, value] : headers) head += concat(name, ": ", value, "\r\n");
  return head + "\r\n";
}

}  // namespace

Json HttpRequest::json() const {
  return json::parse_or_null(body);
}

void HttpConnection::respond(int status, std::string_view body, const HeaderMap& headers) {
  HeaderMap all = headers;
  all.insert({{"Content-Type", "application/json"}, {"Content-Length", concat(body.size())}});
  send_raw(concat(response_head(status, all), body));
}

void HttpConnection::start_stream(const HeaderMap& headers) {
  HeaderMap all = headers;
  all.insert({{"Content-Type", "text/event-stream"}, {"Transfer-Encoding", "chunked"}});
  send_raw(response_head(200, all));
}

void HttpConnection::send_chunk(std::string_view bytes) {
  std::array<char, 20> size{};
  std::to_chars(size.begin(), size.end(), bytes.size(), 16);
  if (!bytes.empty()) send_raw(concat(size.data(), "\r\n", bytes, "\r\n"));
}

void HttpConnection::end_stream() {
  send_raw("0\r\n\r\n");
}

void HttpConnection::send_raw(std::string_view bytes) {
  for (ssize_t sent = 0; !bytes.empty() && sent >= 0; bytes.remove_prefix(std::max<ssize_t>(sent, 0))) {
    sent = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
}

void HttpConnection::hang_up() {
  shutdown(socket_.get(), SHUT_RDWR);
}

void HttpConnection::stall() {
  while (read_more()) continue;
}

bool HttpConnection::read_more() {
  std::array<char, 64 * KiB> buffer;
  const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
  if (size > 0) unread_.append(buffer.data(), size);
  return size > 0;
}

bool HttpConnection::read_request(HttpRequest& request) {
  while (!contains(unread_, "\r\n\r\n")) {
    if (!read_more()) return false;
  }
  const size_t body_start = unread_.find("\r\n\r\n") + 4;
  const Strings lines = split(std::string_view(unread_).substr(0, body_start), "\r\n");
  const auto [method, rest] = cut(lines.at(0), ' ');
  request.method = method;
  request.target = cut(rest, ' ').first;
  for (size_t i = 1; i < lines.size(); ++i) {
    request.headers[lowercase(cut(lines[i], ':').first)] = trim(cut(lines[i], ':').second);
  }
  const size_t size = parse_count(request.header("content-length")).value_or(0);
  while (unread_.size() < body_start + size) {
    if (!read_more()) return false;
  }
  request.body = unread_.substr(body_start, size);
  unread_.erase(0, body_start + size);
  return true;
}

HttpServer::HttpServer(Handler handler, const std::string& address)
    : handler_(std::move(handler)),
      listener_(listen_on(address)),
      port_(port_of(listener_)),
      url_(concat("http://", contains(address, ":") ? "[" + address + "]" : address, ":", port_)),
      acceptor_([this] { accept_all(); }) {}

HttpServer::~HttpServer() {
  shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  for (HttpConnection& connection : connections_) connection.hang_up();
  for (std::thread& thread : threads_) thread.join();
}

std::vector<HttpRequest> HttpServer::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

void HttpServer::await_requests(size_t count) const {
  std::unique_lock lock(mutex_);
  if (!arrived_.wait_for(lock, 2min, [&] { return requests_.size() >= count; })) {
    throw Error(concat("only ", requests_.size(), " of ", count, " requests came"));
  }
}

void HttpServer::accept_all() {
  while (os::Fd socket{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
    const int on = 1;
    setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    threads_.emplace_back(&HttpServer::serve, this, std::ref(connections_.emplace_back(std::move(socket))),
                          threads_.size());
  }
}

void HttpServer::serve(HttpConnection& connection, size_t number) {
  for (HttpRequest request{.connection = number}; connection.read_request(request); request.headers.clear()) {
    {
      const std::lock_guard lock(mutex_);
      request.number = requests_.size();
      requests_.push_back(request);
    }
    arrived_.notify_all();
    try {
      handler_(request, connection);
    } catch (const std::exception& error) {
      connection.respond(400, concat("the test's handler failed: ", error.what()));
    }
  }
  connection.hang_up();
}

uint16_t free_port() {
  return port_of(listen_on("127.0.0.1"));
}

}  // namespace zero::test
