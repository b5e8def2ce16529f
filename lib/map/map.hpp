#pragma once

#include "map/input.hpp"
#include "os/environment.hpp"
#include "setup/options.hpp"

namespace zero::map {

struct MapOptions {
  Strings flags;           ///< for each `zero exec`
  setup::Options options;  ///< what `zero exec` makes of them
  std::function<setup::Options(const Strings& flags)> parse;
  Strings operands;
  InputOptions input;
  std::string output_format;  ///< "json", "csv", or empty if the user has named none
  size_t jobs;
  bool resumes;
  bool is_dry_run;
};

/// Runs an agent for each record, and prints the results in order. Unless every record was done, it throws a
/// Failure that says why.
void map_records(const MapOptions& map, const os::Environment& environment);

}  // namespace zero::map
