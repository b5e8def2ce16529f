#pragma once

#include <optional>
#include <vector>

#include "os/process.hpp"
#include "sandbox/init.hpp"
#include "sandbox/landlock.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// Whether the host's settings allow namespaces. Only making them tells for sure.
bool namespaces_look_possible();

/// The namespaces that successive commands join. They lie in a user namespace unless we are
/// privileged enough without, in which case files keep their owners. Their first process is a fork of this
/// one.
class Namespaces {
 public:
  /// Throws if the host refuses any step. `ruleset`, if any, is filled in to match the mounts.
  Namespaces(const Layout& layout, bool own_network, const std::optional<Ruleset>& ruleset);

  /// For a command's subreaper, whose next child is then inside.
  void join_as_parent() const;
  /// For that child.
  void join_as_child() const;
  /// Sends the first process a request that has no answer.
  void tell(InitRequest request, std::string_view details) const;
  /// Returns once it has done it.
  void ask(InitRequest request) const;
  /// The root directory, as commands see it.
  const os::Fd& root() const { return root_; }
  bool has_own_users() const { return has_own_users_; }

 private:
  bool has_own_users_;
  std::optional<os::Process> init_;
  os::Fd control_;  ///< closes before `init_` ends, which tells it to exit
  std::vector<os::Fd> for_parent_;
  std::vector<os::Fd> for_child_;
  os::Fd root_;
};

}  // namespace zero::sandbox
