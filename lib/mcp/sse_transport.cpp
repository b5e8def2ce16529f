#include "mcp/endpoint.hpp"
#include "mcp/transport.hpp"
#include "os/coroutine.hpp"

namespace zero::mcp {
namespace {

/// Replies come on one GET stream, whose first event says where to POST. The session ends with the stream.
class SseTransport : public Transport {
 public:
  explicit SseTransport(Endpoint& endpoint) : endpoint_(endpoint) {}

 private:
  void send(const Json& message, const net::Headers& /*headers*/) override {
    os::wait_until([this] { return target_ || listener_.has_ended(); }, os::Deadline::never());
    if (!target_) listener_.await_end(os::Deadline::never());
    const std::string body = json::dump(message);
    endpoint_.exchange({"POST", target_.value(), {{"Content-Type", "application/json"}}, body, false},
                       is_request(message) ? Endpoint::Token::renewable : Endpoint::Token::as_it_is,
                       require_success);
  }

  void take_event(std::string_view name, std::string_view data) {
    if (name != "endpoint") return receive(data);
    net::Url target = endpoint_.url();
    const net::Url named = target.follow(trim(data));
    if (named.origin() != target.origin())
      throw Error(Exit::setup,
                  concat("it wants its messages sent to ", named.origin(), ", which is another origin"));
    target.path = named.path;
    target.query = named.query;
    target_ = target;
  }

  void listen() {
    net::SseParser parser([this](std::string_view name, std::string_view data) { take_event(name, data); });
    try {
      endpoint_.exchange({"GET", endpoint_.url(), {{"Accept", "text/event-stream"}}},
                         Endpoint::Token::renewable, [&](net::Response& response) {
                           require_success(response);
                           if (!is_event_stream(response))
                             throw Error(Exit::setup, "it does not answer in MCP; check its url");
                           read_events(response, parser, [] { return false; });
                         });
      throw Error(Exit::try_later, "it closed its event stream");
    } catch (const Error& error) {
      if (!target_) throw;
      lose(error);
    }
  }

  Endpoint& endpoint_;
  std::optional<net::Url> target_;
  os::Coroutine listener_{[this] { listen(); }};
};

}  // namespace

std::unique_ptr<Transport> sse_transport(Endpoint& endpoint) {
  return std::make_unique<SseTransport>(endpoint);
}

}  // namespace zero::mcp
