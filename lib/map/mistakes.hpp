#pragma once

#include "map/map.hpp"

// Slips on a command line that would have a map do nothing, or pay for nonsense.
namespace zero::map {

/// Throws unless there is somewhere for records to come from. A file's name that is an operand gets a
/// warning.
void check_source(const MapOptions& map, const config::Warn& warn);
/// For a map that had no records: it throws, or warns, if they were likely meant to come from a file in the
/// prompt.
void check_empty_input(const MapOptions& map, const config::Warn& warn);

}  // namespace zero::map
