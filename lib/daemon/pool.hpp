#pragma once

#include <map>

#include "child/workers.hpp"
#include "config/settings.hpp"
#include "daemon/places.hpp"
#include "daemon/queue.hpp"
#include "os/coroutine.hpp"
#include "session/store.hpp"

namespace zero::daemon {

/// Works through the queue, a few runs at a time, during any wait. A run that is going when the pool ends is
/// stopped, and the next pool resumes it.
class Pool {
 public:
  Pool(const Places& places, size_t size, child::ExecFunction exec, os::Environment environment,
       config::Warn log);

  const Queue& queue() const { return queue_; }
  const session::Store& sessions() const { return sessions_; }
  size_t size() const { return size_; }

  /// Chooses its session, and stores it.
  std::shared_ptr<Run> submit(Run run);
  /// Ends it for good, unless it has ended.
  void cancel(Run& run);
  /// Starts no more, and waits until those that are going have ended or the deadline has come.
  void drain(os::Deadline deadline);

 private:
  void dispatch();
  void work_on(Run& run);
  void run_agent(Run& run);
  void finish(Run& run, Exit exit, const std::string& reason);

  Queue queue_;
  session::Store sessions_;
  size_t size_;
  config::Warn log_;
  child::Workers processes_;
  bool is_draining_ = false;
  bool has_changed_ = true;
  std::map<std::string, os::Coroutine> workers_;  ///< by the name of the run
  os::Coroutine dispatcher_{[this] { dispatch(); }};
};

}  // namespace zero::daemon
