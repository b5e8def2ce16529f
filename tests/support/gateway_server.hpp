#pragma once

#include <deque>
#include <memory>

#include "support/background.hpp"
#include "support/stage.hpp"

namespace zero::test {

/// A gateway, written from its protocol and not from lib/gateway.
class GatewayServer {
 public:
  static constexpr std::string_view first_secret = "made-up/Secret-5e0c91d7ab34";
  /// Returns whether it has answered.
  using Interceptor = std::function<bool(const HttpRequest&, HttpConnection&)>;

  GatewayServer();
  ~GatewayServer();

  std::string url() const { return http_.url() + "/relay"; }
  std::string token(std::string_view secret = first_secret) const { return concat(url(), "|", secret); }
  /// From now on it takes this secret alone. A poll that it holds is refused.
  void accept_only(std::string_view secret);
  void intercept(Interceptor interceptor);
  /// A task, as JSON, for the next poll. It gets a new lease.
  void serve(std::string task);
  void serve(const std::string& id, const std::string& text, const std::string& tier = "owner",
             const std::string& channel = "room");
  /// Forgets the poll of a bridge that is gone.
  void drop_poll();

  /// The requests whose target holds `part`.
  std::vector<HttpRequest> requests(std::string_view part = "") const;
  HttpRequest await(std::string_view part, size_t count = 1) const;
  /// The `count`th result for this id that it accepted. Only the first counts; the rest are duplicates.
  Json await_result(const std::string& id, size_t count = 1);
  std::map<std::string, Strings> results() const;

 private:
  void handle(const HttpRequest& request, HttpConnection& connection);
  bool is_authorised(const HttpRequest& request) const;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::string secret_{first_secret};
  Interceptor interceptor_;
  std::deque<std::string> queue_;
  std::map<std::string, Strings> results_;
  size_t latest_poll_ = 0;
  size_t leases_ = 0;
  HttpServer http_;
};

/// A host with a model, and a gateway whose token is in its gateway.env.
class Outpost : public Stage {
 public:
  explicit Outpost(std::vector<Step> script = {says("done")});

  GatewayServer gateway;
  const Path token_file = home / ".config/zero/gateway.env";
  const Path spool = home / ".local/share/zero/gateway";

  /// Starts `zero gateway run` in the workspace, in place of any that runs.
  Background& start(Strings flags = {"-C", "."});
  /// Sends the bridge a signal, and gives its exit status.
  int stop(int signal);
  /// Of all its bridges so far.
  std::string log() const { return read(root / "log/bridge"); }
  void await_log(std::string_view part, size_t count = 1) const;
  /// Until `zero gateway status` exits so.
  void await_status(int status) const;
  /// The names and contents of all files in the data directory.
  std::string all_stored() const;

 private:
  std::unique_ptr<Background> bridge_;
};

size_t occurrences(std::string_view text, std::string_view part);

}  // namespace zero::test
