#pragma once

#include <string>
#include <string_view>

namespace zero::csv {

/// In quotes if it has to be, for any of the usual delimiters.
std::string cell(std::string_view text);
/// A spreadsheet runs a cell that starts like a formula, so such a one gets a leading apostrophe.
std::string inert_cell(std::string_view text);
/// As in "-1.5" or "3,25".
bool is_number(std::string_view text);

}  // namespace zero::csv
