#pragma once

#include "credential/gateway_token.hpp"
#include "credential/verdict.hpp"
#include "os/clock.hpp"
#include "os/fork.hpp"

namespace zero::gateway {

struct Request {
  std::string endpoint;  ///< follows the gateway's own path
  Duration patience;     ///< for all of it
  std::string body;      ///< JSON to POST; empty for a GET
};

struct Answer {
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

/// One request to the gateway. It runs in a fork, so that a long poll holds up nothing else, and whatever
/// memory it took goes with it.
class Call {
 public:
  Call(const Request& request, const credential::GatewayToken& token, const os::Environment& environment);

  int fd() const { return fork_.fd(); }
  /// Nothing while it is on its way. It doesn't wait, and gives the answer once.
  std::optional<Answer> answer();
  Answer wait();

 private:
  Duration patience_;
  os::Deadline deadline_;
  os::Fork fork_;
};

/// Tests the token, and leases no task.
Request probe_request();
credential::Verdict verdict_from(const Answer& answer);

}  // namespace zero::gateway
