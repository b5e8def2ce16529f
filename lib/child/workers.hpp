#pragma once

#include <memory>

#include "os/coprocess.hpp"

namespace zero::child {

/// Does what `zero exec` does with these flags.
using ExecFunction = std::function<Exit(const Strings& flags, const os::Environment& environment)>;

/// Forks of this process, each of which does one run of `zero exec` after another. They start with all that
/// this process has learnt, and keep their connections. One whose run fails ends, with that status.
class Workers {
 public:
  /// What a worker prints when a run is done, and it waits for the next.
  static constexpr std::string_view idle_line = "idle";

  struct Options {
    size_t most;
    os::Environment environment;
    /// Runs in a worker, with the run's input on stdin.
    ExecFunction exec;
    /// Called before the first fork and then once a minute. If it gives another number than last time, it has
    /// learnt something new, and the older workers get no more runs.
    std::function<size_t()> prepare = [] { return size_t{0}; };
    std::function<void(const std::string&)> warn;
  };

  struct Worker : os::Coprocess {
    using Coprocess::Coprocess;
    size_t generation = 0;
  };
  /// A worker with a run. Unless it is given back, it ends with this pointer.
  using Busy = std::unique_ptr<Worker, std::function<void(Worker*)>>;

  explicit Workers(Options options);

  size_t most() const { return options_.most; }
  /// Waits for room. If processes or descriptors run short, there is less room for a while.
  Busy start(const Strings& flags, std::string_view input, const Path& directory);
  void give_back(Busy worker);

 private:
  std::unique_ptr<Worker> idle_or_new();
  void make_do_with(size_t most, std::string_view why);
  [[noreturn]] void serve() const;

  Options options_;
  size_t most_by_limits_ = 0;
  size_t busy_ = 0;
  size_t generation_ = 0;
  os::Deadline next_preparation_ = os::Deadline::after(0ms);
  std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace zero::child
