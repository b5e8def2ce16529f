#include "net/http_server.hpp"

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <array>
#include <list>

#include "base/error.hpp"
#include "net/resolver.hpp"
#include "net/socket.hpp"

namespace zero::net {

namespace web = boost::beast::http;

struct ServerExchange::Connection {
  Socket stream;
  ServerLimits limits;
  boost::beast::flat_buffer buffer;
  web::request_parser<web::string_body> parser;

  Socket& within(Duration limit) {
    stream.deadline = os::Deadline::after(limit);
    return stream;
  }

  /// Without a `body`, the response lasts until the connection is closed.
  ErrorCode send(int status, const Headers& headers, std::optional<std::string_view> body) {
    web::response<web::string_body> response(web::int_to_status(status), 11, body.value_or(""));
    response.keep_alive(false);
    for (const auto& [name, value] : headers) response.insert(name, value);
    if (body) response.content_length(body->size());
    ErrorCode error;
    web::write(within(limits.transfer), response, error);
    return error;
  }
};

namespace {

constexpr size_t max_request_head = 32 * KiB;
constexpr Duration time_to_read_farewell = 1s;

/// A request that is answered with this status and nothing more.
class BadRequest : public Error {
 public:
  explicit BadRequest(int why) : Error("bad request"), status(why) {}
  int status;
};

void check_read(const ErrorCode& error) {
  if (error)
    throw BadRequest(error == web::error::body_limit          ? 413
                     : error == boost::asio::error::timed_out ? 408
                                                              : 400);
}

void check_write(const ErrorCode& error) {
  if (error) throw Error("cannot write to the client: " + error.message());
}

void serve(ServerExchange::Connection& connection, const HttpServer::Handler& handler) {
  try {
    ServerExchange visit(connection);
    handler(visit);
  } catch (const BadRequest& request) {
    connection.send(request.status, {}, "");
  }
  // Closing a socket that has unread input resets it, and the client may then lose the response.
  ErrorCode error;
  Socket& stream = connection.within(time_to_read_farewell);
  stream.socket.shutdown(tcp::socket::shutdown_send, error);
  for (std::array<char, 16 * KiB> ignored; !error && !stream.deadline.passed();)
    stream.read_some(boost::asio::buffer(ignored), error);
}

void accept_all(const Listener& listener, const ServerLimits& limits, const HttpServer::Handler& handler) {
  std::list<os::Coroutine> connections;
  while (true) {
    std::shared_ptr<ServerExchange::Connection> connection(new ServerExchange::Connection{
        Socket(tcp::socket(os::io_context(), tcp::v4(), listener.accept().release())), limits});
    connections.remove_if(std::mem_fn(&os::Coroutine::has_ended));
    if (connections.size() >= limits.connections) {
      connection->send(503, {}, "");  // a few bytes always fit in a new connection, so this doesn't wait
    } else {
      connections.emplace_back([&, connection]() mutable { serve(*std::exchange(connection, {}), handler); });
    }
  }
}

}  // namespace

bool is_loopback_host(const std::string& host) {
  ErrorCode is_name;
  const boost::asio::ip::address address = boost::asio::ip::make_address(host, is_name);
  return is_name ? host == "localhost" : address.is_loopback();
}

ServerExchange::ServerExchange(Connection& connection) : connection_(connection) {
  connection.parser.header_limit(max_request_head);
  connection.parser.body_limit(connection.limits.body);
  ErrorCode error;
  web::read_header(connection.within(connection.limits.head), connection.buffer, connection.parser, error);
  check_read(error);
}

std::string ServerExchange::method() const {
  return connection_.parser.get().method_string();
}

std::string ServerExchange::target() const {
  return connection_.parser.get().target();
}

std::string ServerExchange::header(std::string_view name) const {
  return connection_.parser.get()[name];
}

const std::string& ServerExchange::body() {
  auto& parser = connection_.parser;
  if (!parser.is_done() && lowercase(header("expect")) == "100-continue")
    write("HTTP/1.1 100 Continue\r\n\r\n");
  ErrorCode error;
  connection_.buffer.reserve(64 * KiB);  // Beast reads no more at once than there is room for
  web::read(connection_.within(connection_.limits.transfer), connection_.buffer, parser, error);
  check_read(error);
  return parser.get().body();
}

void ServerExchange::respond(int status, const Headers& headers, std::string_view body) {
  check_write(connection_.send(status, headers, body));
}

void ServerExchange::start_response(int status, const Headers& headers) {
  check_write(connection_.send(status, headers, std::nullopt));
}

void ServerExchange::write(std::string_view bytes) {
  ErrorCode error;
  boost::asio::write(connection_.within(connection_.limits.transfer), boost::asio::buffer(bytes), error);
  check_write(error);
}

void ServerExchange::await(const std::function<bool()>& condition) const {
  pollfd hang_up{connection_.stream.socket.native_handle(), POLLRDHUP, 0};
  os::wait_for({&hang_up, 1}, os::Deadline::never(), condition);
}

HttpServer::HttpServer(const ListenAddress& address, ServerLimits limits, Handler handler) {
  const auto listener = std::make_shared<Listener>(address);
  origin_ = Url::parse("http://" + listener->name()).origin();
  acceptor_.emplace(
      [listener, limits, handler = std::move(handler)] { accept_all(*listener, limits, handler); });
}

}  // namespace zero::net
