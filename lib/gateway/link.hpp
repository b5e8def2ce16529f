#pragma once

#include <poll.h>

#include "gateway/call.hpp"
#include "gateway/status.hpp"

namespace zero::gateway {

/// The token in use, and whether the gateway takes it. After a refusal nothing is sent until the token's file
/// has another, or a probe no longer refuses this one.
class Link {
 public:
  Link(credential::GatewayToken token, Duration recheck, const os::Environment& environment,
       mask::Masker& masker, config::Warn log);

  const credential::GatewayToken& token() const { return token_; }
  const os::Environment& environment() const { return environment_; }
  const Status& status() const { return status_; }
  bool is_suspended() const { return suspended_; }

  void note_contact();
  void note_trouble(const std::string& problem, Duration backoff);
  /// It is an Error (Exit::setup) if there is no file in which another token could appear.
  void note_refusal(const Answer& answer);

  void add_awaited(std::vector<pollfd>& fds) const;
  void advance();

 private:
  void reread();

  credential::GatewayToken token_;
  Duration recheck_;
  const os::Environment& environment_;
  mask::Masker& masker_;
  config::Warn log_;
  Status status_;
  bool suspended_ = false;
  size_t rechecks_ = 0;
  os::Deadline next_recheck_ = os::Deadline::never();
  std::string file_problem_;  ///< the last that was logged
  std::optional<Call> probe_;
};

/// One kind of request, of which at most one is on its way.
class Lane {
 public:
  virtual ~Lane() = default;

  void add_awaited(std::vector<pollfd>& fds) const;
  /// Takes the answer, if it has come.
  void collect();
  /// Sends the next request, if there is one and its time has come.
  void dispatch();

 protected:
  Lane(Link& link, config::Warn log) : link_(link), log_(std::move(log)) {}

  virtual std::optional<Request> next() = 0;
  virtual void take(const Answer& answer) = 0;

  void rest(Duration duration) { rest_ = os::Deadline::after(duration); }
  bool is_resting() const { return !rest_.passed(); }
  /// Returns whether the answer refuses the token, and tells the link unless it has another by now.
  bool passes_on_refusal(const Answer& answer);

  Link& link_;
  config::Warn log_;

 private:
  std::optional<Call> call_;
  std::string secret_sent_;
  os::Deadline rest_ = os::Deadline::after(0ms);
};

}  // namespace zero::gateway
