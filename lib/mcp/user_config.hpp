#pragma once

#include <string>

#include "config/user_file.hpp"

namespace zero::mcp {

/// The servers in the user's config.json, locked for a change. Each change is written at once.
class UserConfig {
 public:
  explicit UserConfig(const os::Environment& environment) : file_(environment) {}

  const Path& file() const { return file_.path(); }
  /// Null if there is none.
  Json entry(const std::string& name) const;
  void put(const std::string& name, const Json& entry);
  void remove(const std::string& name);
  /// Makes the entry if there is none, which is how a project's server is switched off.
  void set_disabled(const std::string& name, bool disabled);

 private:
  /// Where the entry is, or else where it belongs.
  Strings path_of(const std::string& name) const;

  config::UserFile file_;
};

}  // namespace zero::mcp
