#include <cstdint>
#include <cstdlib>

#include "cron/traced_script.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view script(reinterpret_cast<const char*>(data), size);
  const zero::cron::TracedScript traced(script);
  // Tracing only inserts text.
  size_t at = 0;
  for (const char c : script) {
    if ((at = traced.text().find(c, at)) == zero::npos) std::abort();
    ++at;
  }
  std::string output(script);
  if (traced.take_fault(output) || output != script) std::abort();
  output = traced.text();  // it holds the mark, with no proper report after it
  traced.take_fault(output);
  return 0;
}
