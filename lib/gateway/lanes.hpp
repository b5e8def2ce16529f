#pragma once

#include "gateway/link.hpp"
#include "gateway/spool.hpp"

namespace zero::gateway {

/// The four requests of the protocol: when each is sent, and what its answers mean. Each is a loop that runs
/// for ever as a coroutine, on a connection of its own.
struct Lanes {
  [[noreturn]] void poll(int64_t wait_seconds) const;
  [[noreturn]] void acknowledge() const;
  [[noreturn]] void send_results() const;
  [[noreturn]] void send_heartbeats() const;

  Link& link;
  Spool& spool;
  const Terms& terms;
  const mask::Masker& masker;
  config::Warn log;

 private:
  Entry& await_entry(const std::function<bool(const Entry&)>& is_due) const;
  bool admit(const Json& tasks) const;
  void postpone(Entry& entry, const Answer& answer) const;
  void give_up(const Entry& entry, const std::string& reason) const;
};

}  // namespace zero::gateway
