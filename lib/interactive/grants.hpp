#pragma once

#include <functional>
#include <vector>

#include "base/json.hpp"
#include "config/directories.hpp"

namespace zero::interactive {

/// An answer of "always". It counts only in a run that could have asked again.
struct Grant {
  std::string id;  ///< a hash of the workspace and of exactly what is allowed
  std::string workspace;
  std::string tool;
  std::string scope;  ///< as the user was shown it
  std::string approved_at;
};

Json grants_json(const std::vector<Grant>& grants);

/// $CFG/grants.json. Each call reads it anew, so a revocation holds at once in every run.
class Grants {
 public:
  explicit Grants(const config::Directories& directories) : directory_(directories.config) {}

  std::vector<Grant> all() const;
  bool has(const std::string& id) const;
  void add(const Grant& grant) const;
  /// Gives those that it removed.
  std::vector<Grant> remove_if(const std::function<bool(const Grant&)>& goes) const;

 private:
  Path file() const { return directory_ / "grants.json"; }
  void change(const std::function<void(std::vector<Grant>&)>& edit) const;

  Path directory_;
};

}  // namespace zero::interactive
