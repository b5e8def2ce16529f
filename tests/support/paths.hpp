#pragma once

#include <string_view>

#include "base/path.hpp"

namespace zero::test {

/// The PATH of every program that a test starts.
constexpr std::string_view system_path = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

/// Whether the binary and the library are built with the sanitizers.
extern const bool sanitized;
/// UBSan's traps are reported with their place. Freed memory is held back only for so long, since all of it
/// slows each fork.
constexpr const char* sanitizer_options = "handle_sigill=1:handle_sigtrap=1:quarantine_size_mb=32";

Path zero_binary();
Path source_directory();

}  // namespace zero::test
