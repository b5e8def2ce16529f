#pragma once

#include <cstdint>
#include <string>

namespace zero::os {

std::string random_hex(size_t digits);
/// From 0 up to, but not including, `bound`.
uint64_t random_below(uint64_t bound);

}  // namespace zero::os
