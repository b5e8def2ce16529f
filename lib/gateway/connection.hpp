#pragma once

#include "credential/gateway_token.hpp"
#include "credential/verdict.hpp"
#include "net/http_client.hpp"

namespace zero::gateway {

struct HttpCall {
  std::string endpoint;  ///< follows the gateway's own path
  Duration timeout;      ///< for all of it
  std::string body;      ///< JSON to POST; empty for a GET
};

struct HttpResult {
  int status = 0;    ///< 0 if none came
  std::string body;  ///< the gateway's own text, which no log may have
  std::string problem;
  bool timed_out = false;

  bool is_ok() const { return status / 100 == 2; }
  bool is_refusal() const { return status == 401 || status == 403; }
  bool lacks_route() const { return status == 404 || status == 405; }
  /// Safe to show.
  std::string summary() const { return status == 0 ? problem : concat("HTTP ", status); }
};

/// A connection to the gateway, which is kept from one request to the next.
class Connection {
 public:
  explicit Connection(const os::Environment& environment) : environment_(environment) {}
  HttpResult send(const HttpCall& request, const credential::GatewayToken& token);

 private:
  const os::Environment& environment_;
  std::optional<net::HttpClient> client_;
};

/// Tests the token, and leases no task.
HttpCall probe_request();
credential::KeyVerdict verdict_from(const HttpResult& answer);

}  // namespace zero::gateway
