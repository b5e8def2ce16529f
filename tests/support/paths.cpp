#include "support/paths.hpp"

namespace zero::test {

const bool sanitized = ZERO_SANITIZED != 0;

Path zero_binary() {
  return ZERO_BINARY;
}

Path source_directory() {
  return ZERO_SOURCE_DIR;
}

}  // namespace zero::test

// NOLINTNEXTLINE(bugprone-reserved-identifier): AddressSanitizer chooses this name.
extern "C" const char* __asan_default_options() {
  return zero::test::sanitizer_options;
}
