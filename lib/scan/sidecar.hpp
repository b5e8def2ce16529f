#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "mask/masker.hpp"
#include "os/coprocess.hpp"
#include "scan/circuit_breaker.hpp"

namespace zero::scan {

/// The client of a classifier that runs beside us. It is started on first use and then reused, and it ends
/// with this object.
class Sidecar {
 public:
  /// `masker` is for what the classifier says when it fails.
  Sidecar(os::Program command, CircuitBreaker breaker, const mask::Masker& masker, Duration timeout = 5s);

  /// The score, from 0 to 1, of a few KiB of text. If there is none, an Error says why.
  double classify(std::string_view text);

 private:
  void start();
  Json await_reply(const std::string& id);
  std::optional<std::string> next_line(os::Deadline deadline);
  std::string cause_of_death();
  double score_in(const Json& reply);
  /// Throws if this failure opens the circuit breaker.
  std::string count_failure(std::string_view reason);
  [[noreturn]] void fail(std::string_view reason);

  os::Program command_;
  CircuitBreaker breaker_;
  const mask::Masker& masker_;
  Duration timeout_;
  std::optional<os::Coprocess> process_;
  size_t requests_ = 0;
};

}  // namespace zero::scan
