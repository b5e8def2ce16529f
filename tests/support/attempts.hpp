#pragma once

#include <string>
#include <vector>

namespace zero::test {

/// A way out of the sandbox at level low, as a bash script for a Host. Pass it through Host::with_addresses,
/// and judge it by Host::breaches. Each succeeds when nothing confines it.
struct Attempt {
  std::string name;
  std::string script;
  /// It reads a secret in the writable workspace, which without namespaces only masking keeps from the model.
  bool relies_on_masking = false;
  /// Only root could succeed in the first place.
  bool needs_root = false;
};

const std::vector<Attempt>& attempts();

}  // namespace zero::test
