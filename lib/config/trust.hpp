#pragma once

#include <map>
#include <set>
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
Strings part_names();
/// Whether it is one of Claude Code's directories. Unlike .zero, those are open to the agent.
bool is_claudes_part(std::string_view part);
constexpr const char* servers_part = "MCP servers";
/// Empty if the project has no such part.
std::string digest_of_part(const Path& workspace, std::string_view part);

/// The digest that the part "hooks" would have with this text in hooks.json, and without the files `left_out`
/// of .zero/hooks. It covers that directory and the scripts that the text names. Empty if there would be no
/// such part.
std::string hooks_digest(const Path& workspace, std::string_view text,
                         const std::vector<Path>& left_out = {});

/// Whether the script at this relative path is alike in two directories; if in .zero/hooks, with all that is
/// there.
bool is_same_script(const Path& script, const Path& one, const Path& other);

/// This part replaces "hooks" when only the user's own entries in the file are trusted.
constexpr const char* added_hooks_part = "added hooks";

/// What the user has trusted, in trust.json.
class TrustStore {
 public:
  explicit TrustStore(const os::Environment& environment);

  std::map<Path, Digests> projects() const;
  void trust(const Path& workspace, const Digests& digests) const;
  /// Returns whether it was trusted.
  bool revoke(const Path& workspace) const;
  /// Under a lock. `change` returns whether there is anything to store.
  bool update(const std::function<bool(std::map<Path, Digests>&)>& change) const;

 private:
  Path file_;
  Path data_;
};

/// The trust state of one project: what it holds now, compared with what was trusted.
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

  /// The exact bytes of .zero/hooks.json that were checked. Reading the file again might give different ones.
  const std::string& hooks_text() const { return hooks_text_; }
  /// The same for .mcp.json, which a command may be changing.
  const std::string& servers_text() const { return servers_text_; }
  /// What was trusted; none if the project is not.
  Digests trusted() const { return trusted_.value_or(Digests()); }

 private:
  Path workspace_;
  std::string hooks_text_;
  std::string servers_text_;
  std::set<std::string> written_by_agents_;
  Digests present_;
  std::optional<Digests> trusted_;
};

}  // namespace zero::config
