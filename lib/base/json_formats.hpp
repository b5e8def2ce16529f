#pragma once

#include <string>
#include <string_view>

namespace zero {

/// Whether `text` is in a `format` of JSON Schema. Any text fits a format that is not one of the common ones.
bool fits_format(const std::string& text, std::string_view format);

}  // namespace zero
