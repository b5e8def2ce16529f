#include <cstdlib>

#include "os/clock.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string text(reinterpret_cast<const char*>(data), size);
  os::parse_http_date(text);
  const std::optional<os::Time> time = os::parse_rfc3339(text);
  if (!time) return 0;
  // An offset can carry a time out of the years that are read.
  const std::optional<os::Time> again = os::parse_rfc3339(os::rfc3339(*time));
  if (again && *again != std::chrono::floor<std::chrono::microseconds>(*time)) std::abort();
  return 0;
}
