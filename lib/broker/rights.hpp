#pragma once

#include <functional>
#include <set>

#include "base/path.hpp"
#include "broker/name_changes.hpp"
#include "grant/grants.hpp"

namespace zero::broker {

struct ResourceBounds;

/// Which system calls the seccomp filter must refuse, or refer to the supervisor.
struct FilterOptions {
  bool has_namespaces = false;
  bool has_own_processes = false;  ///< a PID namespace
  bool has_own_users = false;      ///< a user namespace, in which all other users are called nobody
  bool has_gatekeeper = false;
  bool sees_host = true;
  bool uses_secrets = false;  ///< so connections are looked at on any level
  bool reaches_network = false;
  bool reaches_host_sockets = false;
  bool landlock_covers_truncation = false;
  bool landlock_covers_signals = false;
  /// Whether the supervisor can copy a caller's descriptors. Docker's default profile forbids that.
  bool can_borrow = false;
  bool writes_workspace = false;
  /// Every open for writing is referred, and not only those that the C library makes for shared memory.
  bool refers_all_writes = false;
  /// Every open for reading is referred, so that the supervisor can open the files in /proc.
  bool refers_all_reads = false;

  auto operator<=>(const FilterOptions&) const =
      default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 errs
  bool has_own_network() const { return has_namespaces && !reaches_network; }
  /// Whether an Internet socket must be kept to the command's own loopback servers by the supervisor alone.
  bool shares_closed_network() const { return !has_namespaces && !reaches_network; }
};

/// What the supervisor may do for one command.
struct SupervisorRights : FilterOptions {
  std::function<bool(const Path&)> is_writable;
  /// The repositories' configs that git may replace, as long as only harmless settings change.
  const std::set<Path>* git_configs = nullptr;
  const NameChanges* name_changes = nullptr;
  /// These four are set if there is a gatekeeper.
  const grant::Grants* grants = nullptr;
  int gatekeeper = -1;
  const ResourceBounds* bounds = nullptr;
  /// Gives what a cmdline file with this content reads as.
  std::function<std::string(const std::string&)> mask_arguments;
  Path other_runs;  ///< holds the temp directories of the user's other runs
  /// It is one of the host's own programs, outside the sandbox, and /proc is open to it.
  bool is_lister = false;
};

}  // namespace zero::broker
