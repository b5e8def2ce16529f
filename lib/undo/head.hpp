#pragma once

#include "base/json.hpp"
#include "base/path.hpp"

namespace zero::undo {

/// Where a checkout's HEAD stands.
struct Head {
  Path checkout;
  std::string branch;  ///< as refs/heads/main; empty if HEAD is detached
  std::string commit;  ///< empty before the first one

  bool operator==(const Head&) const = default;

  /// From git's files, without running it. What can't be read is left empty.
  static Head of(const Path& checkout);
  /// The shell command that brings HEAD and the index back here from `now`, and leaves the files alone.
  std::string command_to_restore(const Head& now) const;

  Json to_json() const;
  static Head from_json(const Json& stored);
};

}  // namespace zero::undo
