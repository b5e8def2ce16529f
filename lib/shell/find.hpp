#pragma once

#include <vector>

#include "shell/arguments.hpp"

namespace zero::shell {

/// What a `find` command does.
struct Find {
  /// What it acts on: a path for each starting point, or mark::unknown if a test narrows that down.
  Strings found;
  bool deletes = false;
  /// The commands of -exec and its kin, with `found` in place of {}.
  std::vector<Strings> commands;
};

Find read_find(Words words);

}  // namespace zero::shell
