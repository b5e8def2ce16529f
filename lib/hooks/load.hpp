#pragma once

#include "config/trust.hpp"
#include "extension/plugin.hpp"
#include "hooks/hook.hpp"

namespace zero::hooks {

/// The user's is empty when the environment names no home.
Path file_of(Scope scope, const Path& workspace, const os::Environment& environment);

/// Its texts are not masked.
struct Problem {
  std::string what;
  std::string fix;
  bool fatal = false;   ///< it stops a run
  std::string hook_id;  ///< if it is that of one hook

  std::string message() const { return concat(what, what.ends_with('?') ? " " : "; ", fix); }
};
using Problems = std::vector<Problem>;

Problem changed_hooks(const Path& workspace);

struct Loaded {
  /// The user's, the project's, the plugins' and the policy's, in the order in which they run, whether active
  /// or not.
  Hooks hooks;
  bool enabled = true;  ///< no file turns all its hooks off
  Problems problems;

  /// Throws an Error (Exit::setup) for the first problem that is fatal.
  void require_sound() const;
};

/// `trust` has the project's file as it was checked. That the project is not trusted at all is left for its
/// report() to say.
Loaded load(const Path& workspace, const os::Environment& environment, const config::ProjectTrust& trust,
            const extension::Plugins& plugins);

/// Those that the policy names, which load() includes.
Loaded load_required();

}  // namespace zero::hooks
