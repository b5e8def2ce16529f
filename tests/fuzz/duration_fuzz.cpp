#include <cstdint>
#include <cstdlib>

#include "base/duration.hpp"
#include "protocol/money.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto money = Money::parse(text); money && money->nanos <= 0) std::abort();
  const auto duration = parse_duration(text);
  if (!duration) return 0;
  // What is shown drops no more than the hundredths of a second.
  const auto shown = parse_duration(format_duration(*duration));
  if (*duration < 0ms || !shown || *shown > *duration || *duration - *shown >= 100ms) std::abort();
  return 0;
}
