#pragma once

#include <string>

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/lock.hpp"

namespace zero::config {

/// The user's config.json, locked for a change. The rest of the file stays as it was typed. A member is
/// named by the keys that lead to it.
class UserFile {
 public:
  explicit UserFile(const os::Environment& environment);

  const Path& path() const { return path_; }
  /// Null if there is none.
  Json get(const Strings& member) const;
  void set(const Strings& member, const Json& value);
  void erase(const Strings& member);
  /// Writes all changes at once.
  void save() const;

 private:
  Path path_;
  os::Lock lock_;
  std::string text_;
};

}  // namespace zero::config
