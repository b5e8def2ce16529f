#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero {

std::string to_zlib(std::string_view bytes);
/// Reads gzip and zlib. Nothing if the bytes are neither, are cut short, or hold more than `limit`.
std::optional<std::string> decompressed(std::string_view bytes, size_t limit);

}  // namespace zero
