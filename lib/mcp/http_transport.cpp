#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/backoff.hpp"
#include "mcp/endpoint.hpp"
#include "mcp/transport.hpp"
#include "os/coroutine.hpp"
#include "os/wait.hpp"

namespace zero::mcp {
namespace {

constexpr Duration time_to_end_session = 1s;

/// The position in a stream of events, from which it can be resumed.
class Bookmark {
 public:
  const std::string& last_id() const { return last_id_; }

  void note(const net::SseParser& parser) {
    if (const std::optional<int64_t> asked = parser.retry_milliseconds())
      pause_ = std::clamp<Duration>(Duration(*asked), 10ms, longest_pause);
    if (parser.last_id().empty() || parser.last_id() == last_id_) return;
    last_id_ = parser.last_id();
    fruitless_ = 0;
  }

  /// Waits longer after each attempt that brought nothing, and returns false after too many.
  bool pause() {
    if (fruitless_ == max_fruitless) return false;
    os::sleep_for(Backoff{pause_, longest_pause}.after(++fruitless_));
    return true;
  }

  void forgive() { fruitless_ = 0; }

 private:
  static constexpr int max_fruitless = 6;
  static constexpr Duration longest_pause = 30s;

  std::string last_id_;
  Duration pause_ = 250ms;
  int fruitless_ = 0;
};

/// Streamable HTTP: a POST for each message, and with a session also a standing GET for the server's own.
class HttpTransport : public Transport {
 public:
  explicit HttpTransport(Endpoint& endpoint) : endpoint_(endpoint) {}

  void begin_session(const std::string& revision, os::Deadline deadline) override {
    revision_ = revision;
    Transport::begin_session(revision, deadline);
    listener_.emplace([this] { listen(); });
    // A request that the server makes before the stream is open is lost. Some hold back its headers.
    os::wait_until([this] { return is_listening_ || listener_->has_ended(); }, os::Deadline::after(100ms));
  }

  void close() override {
    listener_.reset();
    if (session_.empty()) return;
    os::Coroutine([this] {
      endpoint_.exchange({"DELETE", endpoint_.url(), with_session({})}, Endpoint::Token::as_it_is,
                         [](net::Response&) {});
    }).await_end(os::Deadline::after(time_to_end_session));
  }

 private:
  net::Headers with_session(net::Headers headers) const {
    if (!session_.empty()) net::add_default(headers, "Mcp-Session-Id", session_);
    if (!revision_.empty()) net::add_default(headers, "MCP-Protocol-Version", revision_);
    return headers;
  }

  void send(const Json& message, const net::Headers& headers) override {
    const std::string body = json::dump(message);
    const std::string& method = json::text(message, "method");
    net::Request request{"POST", endpoint_.url(), with_session(headers), body, method != "tools/call"};
    net::add_default(request.headers, "Content-Type", "application/json");
    net::add_default(request.headers, "Accept", "application/json, text/event-stream");
    if (!is_request(message)) return endpoint_.exchange(request, Endpoint::Token::as_it_is, require_success);

    std::optional<Bookmark> stream;
    endpoint_.exchange(request, Endpoint::Token::renewable, [&](net::Response& response) {
      if (response.status() / 100 != 2) return take_refusal(response, message["id"]);
      if (method == "initialize") session_ = response.header("mcp-session-id");
      if (is_event_stream(response))
        return follow(response, stream.emplace(), [this] { return has_reply(); });
      receive(read_body(response, max_message_size));
      // After a 202, the reply may yet come on the standing stream.
      if (!has_reply() && (response.status() != 202 || !is_listening_))
        throw Error(Exit::setup, "it does not answer in MCP; check its url");
    });
    if (stream) resume(*stream);
  }

  void take_refusal(net::Response& response, const Json& id) {
    const std::string body = response.read_up_to(64 * KiB, 1s);
    const HttpFailure failure(response.status(), body);
    // The specification says 404, and many servers say 400.
    if (!session_.empty() && (failure.status == 404 || failure.status == 400))
      throw SessionGone(failure.what());
    const Json reply = json::parse_or_null(body);
    if (json::member(reply, "id") != id || !reply.contains("error")) throw HttpFailure(failure);
    receive(body);
  }

  /// A stream that breaks off is no failure yet.
  void follow(net::Response& response, Bookmark& bookmark, const std::function<bool()>& enough) {
    net::SseParser parser([this](std::string_view /*name*/, std::string_view data) { receive(data); });
    try {
      read_events(response, parser, enough);
    } catch (const Error& error) {
      if (error.exit() != Exit::try_later) throw;
    }
    bookmark.note(parser);
  }

  void reopen(Bookmark& bookmark, const std::function<bool()>& enough) {
    net::Request request{"GET", endpoint_.url(), with_session({{"Accept", "text/event-stream"}})};
    if (!bookmark.last_id().empty()) request.headers.emplace_back("Last-Event-ID", bookmark.last_id());
    try {
      endpoint_.exchange(request, Endpoint::Token::as_it_is, [&](net::Response& response) {
        require_success(response);
        if (!is_event_stream(response)) throw Error("it sent no event stream");
        follow(response, bookmark, enough);
      });
    } catch (const Error& error) {
      if (error.exit() != Exit::try_later) throw;
    }
  }

  /// The request is never sent again, since that might run a tool twice.
  void resume(Bookmark& bookmark) {
    while (!has_reply()) {
      if (revision_.empty() || bookmark.last_id().empty() || !bookmark.pause())
        throw Error(Exit::try_later, "its stream ended before the reply");
      reopen(bookmark, [this] { return has_reply(); });
    }
  }

  /// Ends, quietly, if the server has no such stream.
  void listen() {
    Bookmark bookmark;
    do {
      const os::Deadline lasted = os::Deadline::after(10s);
      reopen(bookmark, [this] {
        is_listening_ = true;
        return false;
      });
      if (lasted.passed()) bookmark.forgive();
    } while (bookmark.pause());
  }

  Endpoint& endpoint_;
  std::string session_;
  std::string revision_;  ///< of the handshake, if there was one
  bool is_listening_ = false;
  std::optional<os::Coroutine> listener_;
};

}  // namespace

std::unique_ptr<Transport> http_transport(Endpoint& endpoint) {
  return std::make_unique<HttpTransport>(endpoint);
}

}  // namespace zero::mcp
