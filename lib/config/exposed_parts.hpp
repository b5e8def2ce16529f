#pragma once

#include <set>

#include "config/trust.hpp"
#include "os/lock.hpp"

// --trust-project takes a project as it is, which is the user's word only for what the user or a checkout put
// there. These records tell it what changed while an agent's commands could write.
namespace zero::config {

/// Lives for as long as commands could change a project's parts. Its record outlives a killed run.
class ExposedParts {
 public:
  /// .mcp.json is always exposed, and with `all` so is what lies in .zero.
  ExposedParts(const Path& data, Path project, bool all);
  ExposedParts(const ExposedParts&) = delete;
  ExposedParts& operator=(const ExposedParts&) = delete;
  /// Leaves a record of each part that has changed.
  ~ExposedParts();

  bool is_recorded() const { return !record_.empty(); }

 private:
  Path project_;
  bool all_;
  Digests before_;
  Path record_;
  std::optional<os::Lock> lock_;
};

/// Those of `present` that an agent may have written.
std::set<std::string> parts_written_by_agents(const Path& data, const Path& project, const Digests& present);
/// For when the user has looked at the project and trusts it.
void forget_exposure(const Path& data, const Path& project);

}  // namespace zero::config
