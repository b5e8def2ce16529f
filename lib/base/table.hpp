#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace zero {

/// Rows of cells as lines with their columns aligned. Each cell is made printable and kept to one line.
std::string format_table(const std::vector<Strings>& rows);

}  // namespace zero
