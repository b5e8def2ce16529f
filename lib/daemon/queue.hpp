#pragma once

#include <functional>
#include <list>
#include <memory>

#include "base/error.hpp"
#include "child/flags.hpp"
#include "os/append_log.hpp"

namespace zero::daemon {

/// What a client has asked for, and how far that has come. What the agent did is in its session.
struct Run {
  std::string name;
  std::string request;  ///< a client's own id for it, by which it may safely ask again
  bool is_remote = false;
  Path directory;
  child::Flags flags;
  std::string prompt;  ///< this and the input are dropped when it ends
  std::string input;

  std::string session;
  bool continues_session = false;
  /// Where its records start in the session's log. For a session that it continues, that is known once it
  /// starts.
  std::optional<size_t> log_start;
  bool has_started = false;
  Strings warnings;  ///< those from before its session was open

  std::optional<Exit> exit;
  std::string reason;
  size_t log_end = 0;

  // These are not stored.
  bool is_running = false;
  int pid = 0;
  int64_t restarts = 0;
  int64_t events = 0;  ///< rises whenever its log may have grown

  std::string_view state() const;
};

/// The runs, in their order, and the log that lets them outlive the daemon. Only the daemon's lock holder
/// opens it.
class Queue {
 public:
  using Runs = std::list<std::shared_ptr<Run>>;

  Queue(Path file, const std::function<void(const std::string&)>& warn);

  /// What the log holds. Anyone may read it, at any time.
  static Runs read(const Path& file, const std::function<void(const std::string&)>& warn);

  const Runs& runs() const { return runs_; }
  /// Null if there is none.
  std::shared_ptr<Run> find(std::string_view name) const;
  /// It is on disk when this returns. A full queue is an Error with Exit::try_later.
  std::shared_ptr<Run> add(Run run);
  /// Without `durably` it outlives the daemon, but perhaps not the host.
  void save(const Run& run, bool durably);

 private:
  void forget_oldest();
  void rewrite();

  Path file_;
  Runs runs_;
  std::optional<os::AppendLog> log_;
  size_t size_after_rewrite_ = 0;
};

}  // namespace zero::daemon
