#pragma once

#include "broker/call.hpp"
#include "broker/errand.hpp"
#include "broker/rights.hpp"
#include "broker/shared_record.hpp"

namespace zero::broker {

/// The name under which zero stands in for a program that runs outside. Its one argument is its socket's
/// number.
constexpr const char* stub_name = "zero-outside";

/// Judges each program as it starts, by its real arguments. One that is to run outside is run with the
/// arguments that were read here, so changing them afterwards gains nothing.
class Programs {
 public:
  Programs(const SupervisorRights& powers, SharedRecord& record) : powers_(powers), record_(record) {}

  /// execve and execveat.
  CallResult execute(const Call& call);

 private:
  struct Start;
  bool is_named(const std::string& name) const;
  const grant::RunRule* rule_that_denies(const Start& start, bool leaves_sandbox) const;
  std::optional<Errand> errand_for(const Call& call, const Start& start) const;

  const SupervisorRights& powers_;
  SharedRecord& record_;
};

}  // namespace zero::broker
