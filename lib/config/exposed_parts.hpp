#pragma once

#include <set>

#include "config/trust.hpp"
#include "os/lock.hpp"

// --trust-project should cover only what the user or a checkout put in a project. These records show what
// changed while an agent's commands could write, so that it is left out.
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

/// Those parts in `present` that an agent may have written.
std::set<std::string> parts_written_by_agents(const Path& data, const Path& project, const Digests& present);
/// Call it when the user has reviewed the project and trusts it.
void forget_exposure(const Path& data, const Path& project);

}  // namespace zero::config
