#pragma once

#include <string>

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/lock.hpp"

namespace zero::mcp {

/// The servers in the user's config.json, locked for a change. Each change is written at once, and leaves the
/// rest of the file as it was typed.
class UserConfig {
 public:
  explicit UserConfig(const os::Environment& environment);

  const Path& file() const { return file_; }
  /// Null if there is none.
  Json entry(const std::string& name) const;
  void put(const std::string& name, const Json& entry);
  void remove(const std::string& name);
  /// Makes the entry if there is none, which is how a project's server is switched off.
  void set_disabled(const std::string& name, bool disabled);

 private:
  /// Where the entry is, or else where it belongs.
  Strings path_of(const std::string& name) const;
  void save(std::string text);

  Path file_;
  os::Lock lock_;
  std::string text_;
};

}  // namespace zero::mcp
