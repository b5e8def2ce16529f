#pragma once

#include <functional>

#include "base/path.hpp"
#include "hooks/hook.hpp"
#include "os/environment.hpp"

namespace zero::hooks {

/// Changes one hooks.json, in whichever format it has, under a lock and by renaming. A project's trust
/// follows the change and extends to nothing else. What can't be done without loss is an Error.
class HooksFileEditor {
 public:
  HooksFileEditor(Scope scope, Path workspace, const os::Environment& environment);

  const Path& file() const { return file_; }

  /// Returns whether it took the place of a hook with the same id.
  bool add(const Hook& hook) const;
  void remove(const std::string& id) const;
  void set_enabled(const std::string& id, bool enabled) const;

 private:
  struct Revision;
  using Change = std::function<void(Json& document, const Hook* existing)>;

  /// `added` is null unless the change adds that hook.
  void edit(const std::string& id, const Hook* added, const Change& change) const;
  Revision revise(const std::string& id, const Hook* added, const Change& change) const;
  void write_with_trust(const Revision& revision, const Hook* added) const;
  void write(const std::string& text) const;

  Scope scope_;
  Path workspace_;
  const os::Environment& environment_;
  Path file_;
};

}  // namespace zero::hooks
