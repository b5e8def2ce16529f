#pragma once

#include "os/environment.hpp"
#include "setup/options.hpp"

namespace zero::map {

struct MapOptions {
  Strings flags;           ///< for each `zero exec`
  setup::Options options;  ///< what `zero exec` makes of them
  size_t jobs;
  bool resumes;
};

/// Runs an agent for each record on stdin, and prints the results in order. Unless every record was done, it
/// throws a Failure that says why.
void map_records(const MapOptions& map, const os::Environment& environment);

}  // namespace zero::map
