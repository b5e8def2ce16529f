// The input is the text to replace, a NUL, its replacement, a NUL, and the file.
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tools/text_edit.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [from, rest] = cut({reinterpret_cast<const char*>(data), size}, '\0');
  const auto [to, content] = cut(rest, '\0');
  const bool all = size % 2 == 0;
  try {
    tools::replace_text(content, from, to, all);
    // The model is shown no CRs. What it sends back unchanged leaves every byte alone.
    const bool as_shown = !contains(from, "\r");
    if (as_shown && tools::replace_text(content, from, from, all) != content) std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
