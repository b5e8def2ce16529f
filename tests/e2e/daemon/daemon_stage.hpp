#pragma once

#include <csignal>
#include <nlohmann/json.hpp>

#include "daemon/frames.hpp"
#include "net/listener.hpp"
#include "net/tcp.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {

/// A Stage with a daemon in the foreground.
class DaemonStage : public Stage {
 public:
  using Stage::Stage;

  const Path socket = home / ".zero/daemon.sock";

  void start(Strings words = {"start", "-f"}) {
    words.insert(words.begin(), {"zero", "daemon"});
    server_.emplace(command(std::move(words))).await_error("listening on");
  }
  int kill(int signal = SIGKILL) {
    server_.value().signal(signal);
    return server_.value().await_end().status;
  }

  Result client(Strings words, std::string_view input = "") const {
    words.insert(words.begin(), "daemon");
    return zero(std::move(words), input);
  }
  Json status() const { return json::parse(client({"status", "--json"}).out); }

  /// As the Go program's client connects.
  daemon::Channel connect() const {
    return daemon::Channel(net::adopt_tcp(net::connect_locally(socket), "the daemon"));
  }
  daemon::Channel send(const Json& message) const {
    daemon::Channel channel = connect();
    channel.send({{"type", "hello"}, {"version", 7}});
    CHECK(channel.read(30s).message() == Json{{"type", "hello_ok"}, {"version", 1}});
    channel.send(message);
    return channel;
  }

 private:
  std::optional<Background> server_;
};

}  // namespace zero::test
