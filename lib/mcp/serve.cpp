#include "mcp/serve.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <deque>

#include "base/encoding.hpp"
#include "mcp/framing.hpp"
#include "mcp/mirror.hpp"
#include "net/url.hpp"
#include "os/fd.hpp"
#include "os/random.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"

namespace zero::mcp {
namespace {

constexpr size_t max_requests_at_once = 64;
constexpr size_t max_sessions = 1024;

Json parse_message(std::string_view text) {
  try {
    return json::parse(text);
  } catch (const Error& error) {
    throw RpcError(Code::not_json, error.what());
  }
}

class StdioServer {
 public:
  explicit StdioServer(Service& service) : service_(service) {}

  void run() {
    while (input_ >= 0 || !requests_.empty() || !outbox_.empty()) {
      const bool reads = input_ >= 0 && requests_.size() < max_requests_at_once;
      std::array<pollfd, 2> fds{{{reads ? input_ : -1, POLLIN, 0}, {STDOUT_FILENO, 0, 0}}};
      os::wait_for(fds, os::Deadline::never(), [this] { return has_work(); });
      requests_.remove_if(std::mem_fn(&os::Coroutine::has_ended));
      // Only the main flow writes, since only it can be interrupted by a signal when the client has stopped
      // reading.
      os::print(std::exchange(outbox_, ""));
      if (fds[0].revents != 0) read_input();
      start_requests();
      if (fds[1].revents != 0 && !requests_.empty()) throw Stop(exit_for_signal(SIGPIPE), "");
    }
  }

 private:
  bool has_work() const {
    return !outbox_.empty() || std::ranges::any_of(requests_, &os::Coroutine::has_ended);
  }

  void post(const Json& message) {
    if (!message.is_null()) outbox_ += json::dump(message) + '\n';
  }

  void read_input() {
    std::array<char, 64 * KiB> buffer;
    const std::string_view bytes = os::read_some(input_, buffer, "stdin");
    if (bytes.empty()) input_ = -1;
    framer_.feed(bytes.empty() ? "\n" : bytes);
  }

  void start_requests() {
    for (std::optional<std::string> text;
         requests_.size() < max_requests_at_once && (text = framer_.next());) {
      requests_.emplace_back([this, text = std::move(*text)] {
        try {
          post(service_.handle(parse_message(text), "", [this](const Json& message) { post(message); }));
        } catch (const RpcError& error) {
          post(error_reply(nullptr, error));
        }
      });
    }
  }

  Service& service_;
  int input_ = STDIN_FILENO;
  Framer framer_{max_message_size};
  std::string outbox_;
  std::list<os::Coroutine> requests_;
};

bool is_local_origin(const std::string& origin) {
  try {
    return origin.empty() || net::is_loopback_host(net::Url::parse(origin).host);
  } catch (const Error&) {
    return false;
  }
}

/// Returns whether the request is stateless.
bool check_headers(const net::ServerExchange& visit, const Json& message) {
  const std::string revision = visit.header("mcp-protocol-version");
  const bool announced = !revision.empty() && !is_handshake_revision(revision);
  if (!is_request(message) || (!announced && !is_stateless_request(message))) return false;
  for (const auto& [name, value] : standard_headers(message)) {
    if (name == "MCP-Protocol-Version" && value.empty())
      throw RpcError(Code::invalid_params, concat("_meta lacks ", revision_key));
    if (decoded_header(visit.header(name)) != decoded_header(value))
      throw RpcError(Code::header_mismatch, concat("the header ", name, " does not match the body"));
  }
  return true;
}

int stateless_status(const Json& reply) {
  const Json& code = json::member(json::member(reply, "error"), "code");
  return code.is_null() || code == Code::internal ? 200 : code == Code::unknown_method ? 404 : 400;
}

class HttpFront {
 public:
  HttpFront(Service& service, const std::string& token) : service_(service), token_digest_(sha256(token)) {}

  void serve(net::ServerExchange& visit) {
    if (!is_local_origin(visit.header("origin")))
      return visit.respond(403, {}, "Web pages may not use this server.\n");
    if (!bears_token(visit))
      return visit.respond(401, {{"WWW-Authenticate", "Bearer"}}, "Send the bearer token.\n");
    if (cut(visit.target(), '?').first != "/mcp") return visit.respond(404, {}, "The server is at /mcp.\n");
    if (visit.method() != "POST" && visit.method() != "DELETE")
      return visit.respond(405, {{"Allow", "POST, DELETE"}});
    const std::string session = visit.header("mcp-session-id");
    if (!session.empty() && std::erase(sessions_, session) == 0)
      return visit.respond(404, {}, "No such session.\n");
    if (visit.method() == "DELETE") return visit.respond(session.empty() ? 400 : 200);
    if (!session.empty()) sessions_.push_back(session);
    Json message;
    try {
      message = parse_message(visit.body());
      answer(visit, message, check_headers(visit, message));
    } catch (const RpcError& error) {
      visit.respond(400, {{"Content-Type", "application/json"}},
                    json::dump(error_reply(json::member(message, "id"), error)));
    }
  }

 private:
  /// Digests are compared, so that the time that it takes tells nothing of the token.
  bool bears_token(const net::ServerExchange& visit) const {
    const std::string header = visit.header("authorization");
    const auto [scheme, token] = cut(header, ' ');
    return lowercase(scheme) == "bearer" && sha256(trim(token)) == token_digest_;
  }

  /// A session is only a name under which requests can be cancelled. The least recently used one is evicted.
  const std::string& new_session() {
    if (sessions_.size() == max_sessions) sessions_.pop_front();
    return sessions_.emplace_back(os::random_hex(32));
  }

  void answer(net::ServerExchange& visit, const Json& message, bool stateless) {
    bool streams = false;
    const auto send_event = [&](const Json& event) {
      if (!std::exchange(streams, true)) visit.start_response(200, {{"Content-Type", "text/event-stream"}});
      visit.write(concat("data: ", json::dump(event), "\n\n"));
    };
    const std::string session = visit.header("mcp-session-id");
    Json reply;
    const os::Coroutine work([&] {
      reply = service_.handle(message, session.empty() ? os::random_hex(16) : session, send_event);
    });
    visit.await([&] { return work.has_ended(); });
    if (!work.has_ended() || (streams && reply.is_null())) return;
    if (streams) return send_event(reply);
    if (reply.is_null()) return visit.respond(202);
    net::Headers headers{{"Content-Type", "application/json"}};
    if (!stateless && json::text(message, "method") == "initialize")
      headers.emplace_back("Mcp-Session-Id", new_session());
    visit.respond(stateless ? stateless_status(reply) : 200, headers, json::dump(reply));
  }

  Service& service_;
  std::string token_digest_;
  std::deque<std::string> sessions_;
};

}  // namespace

void serve_stdio(Service& service) {
  StdioServer(service).run();
}

void serve_http(Service& service, const net::ListenAddress& address, const std::string& token,
                const std::function<void(const std::string& url)>& announce) {
  HttpFront front(service, token);
  const net::HttpServer server(address, {.body = max_message_size},
                               [&](net::ServerExchange& visit) { front.serve(visit); });
  announce(server.origin() + "/mcp");
  server.serve_forever();
}

}  // namespace zero::mcp
