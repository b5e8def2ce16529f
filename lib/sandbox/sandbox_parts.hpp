#pragma once

#include <optional>
#include <set>
#include <utility>

#include "sandbox/gatekeeper.hpp"
#include "sandbox/guard.hpp"
#include "sandbox/sandbox.hpp"

namespace zero::sandbox {

/// What the commands of a Sandbox share. In the order in which they are built, so that the overlays are
/// unmounted before the caches are let go.
struct Sandbox::Parts {
  Parts(Sandbox& owner, const Path& data, const workspace::Guarded& guarded, Layout layout)
      : shared(layout.shared),
        home_changed_at(change_time_of(layout.home)),
        caches(owner.environment_, owner.workspace_, layout.places, data, owner.scratch_->path(),
               owner.policy_.level >= Level::low),
        confinement(owner.policy_.level, std::move(layout), caches, *owner.record_, owner.name_changes,
                    owner.oversight().get()),
        guard(owner.workspace_, confinement, guarded, data) {}

  static std::pair<time_t, long> change_time_of(const Path& path) {
    os::Stat status{};
    stat(path.c_str(), &status);
    return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  }

  SharedFiles shared;
  std::pair<time_t, long> home_changed_at;
  Caches caches;
  Confinement confinement;
  Guard guard;
  std::optional<workspace::HiddenPaths> hidden;  ///< what `variables` and the substitute home were made for
  os::Environment variables;
  std::set<Path> covered;  ///< all that was ever hidden in this view
  os::Coroutine watcher{[this] {
    confinement.watch_host(shared,
                           [this] { return guard.has_commands() || guard.has_background_processes(); });
  }};
};

}  // namespace zero::sandbox
