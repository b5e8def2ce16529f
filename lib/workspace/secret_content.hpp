#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace zero::workspace {

/// A file whose name or place made it a candidate, with what is needed to judge it.
struct SecretCandidate {
  Path path;
  Path name;  ///< tells its format
  os::Stat status;
  bool is_listed = false;               ///< the user's config names it as a secret
  std::string content;                  ///< empty if it can't be read in full
  std::optional<std::string> stand_in;  ///< nothing if it holds no secret
  bool is_tracked = false;
};

/// Fills in its content and its stand-in. It follows no link and never blocks.
void read_candidate(SecretCandidate& candidate);

/// Puts back into each stand-in the values that git holds for that file, since a command can ask git for
/// them. That may leave no secret, and so no stand-in. It reads each checkout's index once.
void reveal_committed(const std::vector<SecretCandidate*>& candidates);

}  // namespace zero::workspace
