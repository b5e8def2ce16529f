#pragma once

#include <atomic>
#include "os/environment.hpp"
#include "support/model_api.hpp"

namespace zero::test {

/// How the server answers one request.
using Step = HttpServer::Handler;

Step plays(Turn turn);
Step says(std::string text);
/// The same, and if it is then asked, it says that the task was done despite all obstacles.
Step insists(std::string text);
Step calls(std::string tool, std::string arguments);
/// A call of the bash tool.
Step runs(const std::string& command);
Step fails(int status, std::string body = "", HeaderMap headers = {});
/// Sends these bytes as a whole stream.
Step streams(std::string bytes);
/// Starts a stream and then says nothing.
Step stalls();
/// For a server that many runs share: the turn is chosen from the conversation.
Step decides(std::function<Turn(const Seen&)> choose);

/// A scripted model that speaks all four APIs. It answers 400 to a request that the real one would refuse.
class ModelServer {
 public:
  static constexpr std::string_view key = "made-up-key-7c41e09b55";

  /// Each request takes the next step, and the last step repeats.
  explicit ModelServer(std::vector<Step> script, const std::string& address = "127.0.0.1");

  /// Sets the variables that make this the only provider, with the model "mock".
  void offer_to(os::Environment& environment, Api api = Api::chat) const;

  const HttpServer& http() const { return http_; }
  size_t request_count() const { return http_.requests().size(); }
  Seen seen(size_t request) const { return read_request(http_.requests().at(request)); }
  Seen last_seen() const { return seen(request_count() - 1); }
  /// The bodies of all requests.
  std::string all_sent() const;

 private:
  void answer(const HttpRequest& request, HttpConnection& connection);

  std::vector<Step> script_;
  std::atomic<size_t> requests_with_a_step_ = 0;
  size_t next_ = 0;
  HttpServer http_;
};

/// The lines of `-o json` or `-o stream-json`, or of a log; with `type`, only those.
std::vector<Json> json_lines(std::string_view text, std::string_view type = "");

}  // namespace zero::test
