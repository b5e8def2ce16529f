// Escaping a stream must give clean text, and the same however the stream is cut.
#include <cstdint>
#include <cstdlib>

#include "base/binary.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  binary_format_of(bytes);
  const size_t step = 1 + size % 5;
  utf8::Escaper escaper;
  std::string text;
  for (size_t at = 0; at < size; at += step) text += escaper.feed(bytes.substr(at, step));
  text += escaper.finish();
  if (text != utf8::escaped(bytes) || !utf8::is_valid(text) || text.find('\0') != npos) std::abort();
  if (escaper.first_stray_line() != utf8::first_stray_line(bytes)) std::abort();
  return 0;
}
