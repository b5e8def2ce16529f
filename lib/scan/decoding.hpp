#pragma once

#include <string>
#include <string_view>

namespace zero::scan {

/// `text` as a model would read it: with the escapes of URLs, JSON, C and HTML undone, and with text that was
/// in base64 or hex in the clear. Up to three layers are taken off.
std::string decoded(std::string_view text);

}  // namespace zero::scan
