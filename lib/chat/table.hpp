#pragma once

#include "base/text.hpp"

namespace zero::chat {

/// The lines of a Markdown table, in columns. Cells wrap if the table is too wide.
Strings table_rows(const Strings& lines, bool styled, size_t columns);

}  // namespace zero::chat
