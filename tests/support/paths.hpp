#pragma once

#include <string_view>

#include "base/path.hpp"

namespace zero::test {

/// The PATH of every program that a test starts.
constexpr std::string_view system_path = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

/// Whether the binary and the library are built with the sanitizers.
extern const bool sanitized;

Path zero_binary();
Path source_directory();

}  // namespace zero::test
