#include <cstdint>
#include <cstdlib>

#include "tools/plain_text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using zero::tools::PlainText;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::string whole = PlainText().feed(bytes);
  PlainText plain;
  std::string pieces;
  for (const char& byte : bytes) pieces += plain.feed({&byte, 1});
  if (pieces != whole || whole.find_first_of("\x1b\r") != std::string::npos) std::abort();
  return 0;
}
