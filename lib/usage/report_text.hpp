#pragma once

#include "usage/report.hpp"

namespace zero::usage {

/// `bar_cells` is the length of the longest bar, or 0 for none.
std::string as_table(const Report& report, size_t bar_cells);
std::string as_csv(const Report& report);
/// In the Go program's shape, with more fields.
std::string as_json(const Report& report);

}  // namespace zero::usage
