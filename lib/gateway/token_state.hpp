#pragma once

#include "gateway/connection.hpp"
#include "gateway/status.hpp"

namespace zero::gateway {

/// The token in use, and whether the gateway takes it. After a refusal nothing is sent until the token's file
/// has another, or a probe no longer refuses this one.
class TokenState {
 public:
  TokenState(credential::GatewayToken token, Duration recheck, const os::Environment& environment,
             mask::Masker& masker, config::Warn log);

  credential::GatewayToken token() const { return token_; }
  const os::Environment& environment() const { return environment_; }
  const BridgeStatus& status() const { return status_; }
  bool is_suspended() const { return suspended_; }

  void note_contact();
  void note_trouble(const std::string& problem, Duration backoff);
  /// Sends a request with the current token. If that is refused and there is no file in which another token
  /// could appear, this throws an Error (Exit::setup).
  HttpResult send(Connection& connection, const HttpCall& request);
  /// Runs for ever, and ends each suspension once a new token appears or a probe succeeds.
  [[noreturn]] void watch_token();

 private:
  void note_refusal(const HttpResult& answer);
  void reread();

  credential::GatewayToken token_;
  Duration recheck_;
  const os::Environment& environment_;
  mask::Masker& masker_;
  config::Warn log_;
  BridgeStatus status_;
  bool suspended_ = false;
  bool wants_probe_ = false;
  std::string file_problem_;  ///< the last that was logged
};

}  // namespace zero::gateway
