#pragma once

#include "gateway/task_queue.hpp"
#include "gateway/token_state.hpp"

namespace zero::gateway {

/// The four requests of the protocol: when each is sent, and what its answers mean. Each is a loop that runs
/// for ever as a coroutine, on a connection of its own.
struct Lanes {
  [[noreturn]] void poll(int64_t wait_seconds) const;
  [[noreturn]] void acknowledge() const;
  [[noreturn]] void send_results() const;
  [[noreturn]] void send_heartbeats() const;

  TokenState& link;
  TaskQueue& spool;
  const TaskPolicy& terms;
  const mask::Masker& masker;
  config::Warn log;

 private:
  QueuedTask& await_entry(const std::function<bool(const QueuedTask&)>& is_due) const;
  bool admit(const Json& tasks) const;
  void postpone(QueuedTask& entry, const HttpResult& answer) const;
  void give_up(const QueuedTask& entry, const std::string& reason) const;
};

}  // namespace zero::gateway
