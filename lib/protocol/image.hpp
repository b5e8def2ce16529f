#pragma once

#include <optional>
#include <string_view>

#include "protocol/message.hpp"

namespace zero {

constexpr size_t max_image_size = 10 * MiB;

/// Nothing unless `bytes` start as a PNG, JPEG, GIF or WebP file does.
std::optional<Image> image_from_bytes(std::string_view bytes);

}  // namespace zero
