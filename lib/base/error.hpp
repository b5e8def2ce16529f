#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace zero {

/// The exit statuses of every command. A signal n gives 128 + n.
enum class Exit {
  done = 0,
  failure = 1,     ///< internal or I/O; for a check, the check failed
  usage = 2,       ///< wrong usage or input
  setup = 3,       ///< provider, credential or set-up: trying again won't help
  incomplete = 4,  ///< the agent stopped short of the work
  blocked = 5,     ///< the task needed a permission that the run lacked
  budget = 6,      ///< cost, tokens or time ran out
  waiting = 7,     ///< a person has to approve a call or a spec
  try_later = 75,  ///< an outage, a rate limit or a lock
};

constexpr Exit exit_for_signal(int signal) {
  return static_cast<Exit>(128 + signal);
}

/// Anything that ends a command early. The message is one line: what failed, where, and what to do.
class Failure : public std::runtime_error {
 public:
  Failure(Exit exit, const std::string& message) : std::runtime_error(message), exit_(exit) {}
  Exit exit() const { return exit_; }

 private:
  Exit exit_;
};

/// A failure that a caller may handle, as the loop does when it hands a tool's error to the model.
class Error : public Failure {
 public:
  using Failure::Failure;
  explicit Error(const std::string& message) : Failure(Exit::failure, message) {}
};

/// A signal, the time limit, or output that can no longer be written. It is not an Error, so it unwinds past
/// every handler.
class Stop : public Failure {
 public:
  using Failure::Failure;
};

/// "<what>: <description of errno>".
class SystemError : public Error {
 public:
  explicit SystemError(std::string_view what);
  SystemError(std::string_view what, int number);
  int number() const { return number_; }

 private:
  int number_;
};

}  // namespace zero
