#pragma once

#include "gateway/link.hpp"
#include "gateway/spool.hpp"

// The four requests of the protocol: when each is sent, and what its answers mean.
namespace zero::gateway {

class Poller : public Lane {
 public:
  Poller(Link& link, Spool& spool, const Terms& terms, int64_t wait_seconds, const mask::Masker& masker,
         config::Warn log)
      : Lane(link, std::move(log)),
        spool_(spool),
        terms_(terms),
        wait_seconds_(wait_seconds),
        masker_(masker) {}

 private:
  std::optional<Request> next() override;
  void take(const Answer& answer) override;
  bool admit(const Json& tasks);
  void back_off(const std::string& problem);

  Spool& spool_;
  const Terms& terms_;
  int64_t wait_seconds_;
  const mask::Masker& masker_;
  Duration backoff_{};
  os::Deadline earliest_repeat_ = os::Deadline::after(0ms);
  os::Deadline silence_is_normal_until_ = os::Deadline::after(0ms);
};

class Acker : public Lane {
 public:
  Acker(Link& link, Spool& spool, config::Warn log) : Lane(link, std::move(log)), spool_(spool) {}

  /// A task waits for its first ack, but not for one that can't be sent.
  void release_if_paused();

 private:
  std::optional<Request> next() override;
  void take(const Answer& answer) override;

  Spool& spool_;
  std::string id_;
  std::string lease_;
};

class Outbox : public Lane {
 public:
  Outbox(Link& link, Spool& spool, config::Warn log) : Lane(link, std::move(log)), spool_(spool) {}

 private:
  std::optional<Request> next() override;
  void take(const Answer& answer) override;
  void postpone(Entry& entry, const Answer& answer);
  void give_up(const Entry& entry, const std::string& reason);

  Spool& spool_;
  std::string id_;
};

class Heartbeat : public Lane {
 public:
  Heartbeat(Link& link, Spool& spool, const Terms& terms, config::Warn log)
      : Lane(link, std::move(log)), spool_(spool), terms_(terms) {}

 private:
  std::optional<Request> next() override;
  void take(const Answer& answer) override;

  Spool& spool_;
  const Terms& terms_;
  Duration pause_{};
};

}  // namespace zero::gateway
