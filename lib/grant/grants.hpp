#pragma once

#include <optional>
#include <vector>

#include "grant/host_rule.hpp"
#include "grant/run_rule.hpp"

// The narrow doors in a sandbox, and the limits within it.
namespace zero::grant {

/// For all of a run's commands together. What is not given has a default that depends on the host.
struct Limits {
  std::optional<int64_t> memory;
  std::optional<int64_t> processes;  ///< threads included
  std::optional<int64_t> temp;
  Path shared_with;  ///< for a specialist, the file in which its parent counts what commands take
};

/// Names that file to a specialist.
constexpr const char* shared_limits_variable = "ZERO_SHARED_LIMITS";

/// A credential that commands use without holding it.
struct Secret {
  std::string variable;
  HostRule host;
  std::string value;
  std::string stand_in;  ///< of the same length, so that swapping the two changes no message's size
};

struct Grants {
  std::vector<RunRule> allow_run;
  std::vector<RunRule> ask_run;
  std::vector<RunRule> deny_run;
  std::vector<HostRule> hosts;  ///< those of the secrets included
  std::vector<Path> sockets;    ///< canonical
  std::vector<Secret> secrets;
  Limits limits;
  bool sees_host = true;
  bool hides_journal = false;  ///< the user has listed it among the secret paths

  std::string users_path;      ///< the variable PATH
  std::vector<Path> writable;  ///< by the agent; canonical

  bool are_any() const {
    return !allow_run.empty() || !ask_run.empty() || !hosts.empty() || !sockets.empty();
  }
  /// The user's PATH, less the directories in which the agent could put a program.
  std::string safe_path() const;
  /// Where that has the program, which may also be given by its path. Empty if nowhere, or if the agent can
  /// write it.
  Path find_program(const std::string& program) const;
  /// Those of the rules that allow or ask, and that find_program() can't find.
  Strings missing_programs() const;
  /// `host` is normal. A `port` of 0 asks for any.
  bool allows_host(std::string_view host, uint16_t port) const;
};

}  // namespace zero::grant
