#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"

namespace zero::sandbox {

struct Guarantee {
  std::string_view name;
  std::string_view description;
  bool holds;
};

struct ProbeResult {
  int landlock_abi;
  std::string why_no_namespaces;  ///< empty if commands get them
  std::vector<Guarantee> guarantees;
};

/// Tries to break each guarantee from inside a sandbox at level low. Every file, listener and process that it
/// tries to reach is a stand-in of its own making. Throws if no sandbox is possible.
ProbeResult probe_guarantees(const os::Environment& environment);

}  // namespace zero::sandbox
