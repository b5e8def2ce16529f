#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "config/settings.hpp"
#include "os/environment.hpp"

// A project can bring things that act for the user: hooks, MCP servers, plugins, commands, a model server.
// They count only once the user has trusted the project, and only while they are as they were then.
namespace zero::config {

/// A hash of each part that the project has, by the part's name.
using Digests = std::map<std::string, std::string>;

Digests digests_of(const Path& workspace);

/// What the user has trusted, in trust.json.
class TrustStore {
 public:
  explicit TrustStore(const os::Environment& environment);

  std::map<Path, Digests> projects() const;
  void trust(const Path& workspace, const Digests& digests) const;
  /// Returns whether it was trusted.
  bool revoke(const Path& workspace) const;

 private:
  bool update(const std::function<bool(std::map<Path, Digests>&)>& change) const;
  Path file_;
};

/// One project, as it is now, beside what was trusted.
class ProjectTrust {
 public:
  /// `granted` stands for --trust-project.
  ProjectTrust(const Path& workspace, const os::Environment& environment, bool granted);

  /// Whether the project has the part, and it may be used.
  bool allows(const std::string& part) const;
  /// The parts that were added, changed or removed since the project was trusted.
  Strings changed_parts() const;
  /// Says what is left out. Throws (Exit::setup) if hooks that were trusted have changed: they may be guards.
  void report(const Warn& warn) const;

 private:
  Path workspace_;
  Digests present_;
  std::optional<Digests> trusted_;
};

}  // namespace zero::config
