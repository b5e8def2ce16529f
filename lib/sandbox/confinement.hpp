#pragma once

#include <map>
#include <optional>

#include "broker/filter.hpp"
#include "broker/shared_record.hpp"
#include "broker/watchdog.hpp"
#include "os/process.hpp"
#include "os/socket_pair.hpp"
#include "os/temp_places.hpp"
#include "os/terminal.hpp"
#include "sandbox/caches.hpp"
#include "sandbox/carving.hpp"
#include "sandbox/cgroup.hpp"
#include "sandbox/gatekeeper.hpp"
#include "sandbox/intent.hpp"
#include "sandbox/namespaces.hpp"
#include "sandbox/shared_files.hpp"

namespace zero::sandbox {

/// How one command differs from the rest.
struct CommandNeeds {
  bool only_reads = false;  ///< it is known to, and is held to it, so that nothing need be saved or compared
  bool names_own_device = false;  ///< such as a file in /dev/shm, which a shell opens in the most common way
  ProcUse proc_use = ProcUse::unknown;
  bool only_lists = false;
  bool runs_in_background = false;
};

/// What all the sandboxes of a run share, if it has a gatekeeper.
struct Oversight {
  Oversight(Gatekeeper& its_gatekeeper, std::vector<Path> temp_directories)
      : gatekeeper(its_gatekeeper),
        bounds(gatekeeper.grants().limits, std::move(temp_directories)),
        cgroup(gatekeeper.grants().limits) {}

  /// The limits that were hit since the last call, and that no watchdog has seen: a command may be too quick
  /// for it.
  std::vector<broker::Denial> take_denials();

  Gatekeeper& gatekeeper;
  broker::ResourceBounds bounds;
  Cgroup cgroup;
  int64_t temp_used = 0;
};

/// The strongest confinement that this host allows. It is built once, so that a command only has to enter it.
class Confinement {
 public:
  /// Throws if there are none. `caches`, `record` and `oversight`, which may be null, must outlive this
  /// object.
  Confinement(Level level, Layout layout, Caches& caches, broker::SharedRecord& record,
              broker::NameChanges name_changes, Oversight* oversight);

  /// Hides what is new in `hidden`, also from running commands. It never removes a mount, since such a
  /// command could swap a secret in just before.
  void hide(workspace::HiddenPaths hidden, SharedFiles& shared);
  /// Hides the secrets in the arguments of processes that start while `has_commands` holds, and the temp
  /// files of runs that do. It never returns, so give it a Coroutine.
  void watch_host(SharedFiles& shared, const std::function<bool()>& has_commands);
  /// Gives `command` the hooks that confine it. `git_configs` must last until it has started.
  os::Program confine(os::Program command, const CommandNeeds& needs, const std::set<Path>& git_configs);
  /// One that commands may also open by name, as /dev/stderr does.
  os::PseudoTerminal new_terminal();
  /// Call after each command: it returns once none of its processes is left.
  void end_leftovers(InitRequest which) const;

  const Layout& layout() const { return layout_; }
  bool has_own_users() const { return namespaces_ && namespaces_->has_own_users(); }
  bool has_namespaces() const { return namespaces_.has_value(); }
  /// Whether the caches are mirrors, as they are where no overlay can be mounted.
  bool has_mirrors() const { return has_mirrors_; }
  const std::string& why_no_namespaces() const { return why_no_namespaces_; }
  /// Whether this is a host on which no supervisor can open files in /proc, at the level that closes it. The
  /// host's processes are then open only to a command that lists them, and whose output is masked.
  bool rations_proc() const { return sees_host_arguments() && level_ == Level::read && !can_read_callers_; }
  /// Whether even that would give a secret away.
  bool has_uncovered_arguments() const;
  const Strings& warnings() const { return layout_.warnings; }

 private:
  bool has_own_processes() const { return namespaces_ && layout_.has_own_processes; }
  void use_namespaces(Caches& caches);
  void use_mirrors(Caches& caches);
  void use_landlock_alone();
  bool sees_host_arguments() const { return oversight_ && !layout_.has_own_processes; }
  std::set<Path> other_runs_places();
  bool needs_surveys() const;
  bool closes_proc(const CommandNeeds& needs) const;
  const Ruleset& ruleset_without_proc();
  /// These two return whether they have asked for a new cover.
  bool hide_new_runs(SharedFiles& shared);
  bool hide_host_arguments(SharedFiles& shared, HostArguments::Moment moment);
  void send_covers(const workspace::HiddenPaths& hidden, SharedFiles& shared) const;
  broker::SupervisorRights powers_for(const CommandNeeds& needs, const std::set<Path>& git_configs) const;
  void hold_to_reading(const os::Environment& environment) const;

  Level level_;
  Layout layout_;
  broker::SharedRecord& record_;
  broker::NameChanges name_changes_;
  Oversight* oversight_;
  bool has_mirrors_ = false;
  bool can_read_callers_ = false;
  workspace::HiddenPaths hidden_;
  os::TempPlaces temp_places_;
  std::set<Path> other_runs_;
  std::map<Path, std::string> covered_arguments_;
  std::optional<Ruleset> view_ruleset_;
  std::optional<Namespaces> namespaces_;
  std::optional<Carving> carving_;  ///< in place of those two
  std::optional<Carving> without_proc_;
  std::map<broker::FilterOptions, broker::Filter> filters_;
  std::optional<os::SocketPair> to_supervisor_;  ///< exists only in a subreaper and its child
  std::string why_no_namespaces_;
};

}  // namespace zero::sandbox
