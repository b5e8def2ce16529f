#include "mcp/endpoint.hpp"

#include "mcp/rpc.hpp"
#include "os/wait.hpp"

namespace zero::mcp {
namespace {

constexpr Duration no_limit = 0ms;

bool may_pass(int status) {
  return status == 408 || status == 429 || status >= 500;
}

/// Yields between reads. A peer that sends without pause would otherwise starve other coroutines and every
/// deadline.
std::string_view read_in_turn(net::Response& response) {
  os::sleep_for(0ms);
  return response.read(no_limit);
}

}  // namespace

HttpFailure::HttpFailure(int given_status, std::string_view body)
    : Error(may_pass(given_status) ? Exit::try_later : Exit::setup,
            concat("it answered HTTP ", given_status,
                   body.empty() || body.starts_with('<') ? "" : ": " + quotation(body))),
      status(given_status) {}

Endpoint::Endpoint(const Server& server, const ClientContext& host)
    : server_(server), host_(host), url_(net::Url::parse(server.url)), authorizer_(server, host) {}

void Endpoint::exchange(net::Request request, Token token, const std::function<void(net::Response&)>& read) {
  for (const auto& [name, value] : server_.headers) net::add_default(request.headers, name, value);
  std::unique_ptr<net::HttpClient> client = std::move(idle_);
  if (!client) client = std::make_unique<net::HttpClient>(host_.environment, net::Timeouts{.idle = no_limit});
  read(send_authorized(*client, request, token));
  idle_ = std::move(client);
}

net::Response& Endpoint::send_authorized(net::HttpClient& client, const net::Request& request, Token token) {
  if (!url_.user.empty() || has_own_authorization(server_)) return client.send(request);
  if (token == Token::renewable) authorizer_.renew_if_due();
  for (bool renewed = token != Token::renewable;; renewed = true) {
    net::Request authorized = request;
    const std::string sent = authorizer_.access_token();
    if (!sent.empty()) net::add_default(authorized.headers, "Authorization", "Bearer " + sent);
    net::Response& response = client.send(authorized);
    if (response.status() != 401 && response.status() != 403) return response;
    const Challenge challenge = Challenge::parse(response.header("www-authenticate"));
    if (response.status() == 403 && !challenge.wants_more_scope()) return response;
    if (renewed || !authorizer_.meet(challenge, sent)) authorizer_.give_up(challenge);
  }
}

bool is_event_stream(const net::Response& response) {
  return lowercase(response.header("content-type")).starts_with("text/event-stream");
}

std::string read_body(net::Response& response, size_t limit) {
  const Error too_long(concat("its answer is longer than the limit of ", limit, " bytes"));
  if (parse_count(response.header("content-length")) > static_cast<int64_t>(limit)) throw Error(too_long);
  std::string body;
  for (std::string_view piece; !(piece = read_in_turn(response)).empty(); body += piece) {
    if (body.size() + piece.size() > limit) throw Error(too_long);
  }
  return body;
}

void require_success(net::Response& response) {
  if (response.status() / 100 != 2) throw HttpFailure(response.status(), response.read_up_to(4 * KiB, 1s));
}

void read_events(net::Response& response, net::SseParser& parser, const std::function<bool()>& enough) {
  while (!enough()) {
    const std::string_view piece = read_in_turn(response);
    if (piece.empty()) return parser.finish();
    parser.feed(piece);
  }
}

}  // namespace zero::mcp
