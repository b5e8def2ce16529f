#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "extension/command.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // Arguments stay as they are, and so does a body whose dollars are doubled.
  if (extension::with_arguments("$ARGUMENTS", text).prompt != text) std::abort();
  if (!contains(text, "!") && extension::with_arguments(replace_all(text, "$", "$$"), "").prompt != text)
    std::abort();
  extension::with_arguments(text, "one two");
  try {
    if (extension::parse_manifest(text).body.size() > size) std::abort();
  } catch (const Error&) {
  }
  return 0;
}
