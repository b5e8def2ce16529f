#include <cstdint>
#include <cstdlib>

#include "base/flat_json.hpp"
#include "base/utf8.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  for (json::FlatReader reader(input); reader.next();) {
  }
  if (input.empty() || !utf8::is_valid(input)) return 0;
  const std::string line = json::FlatWriter().text("key", input).finish();
  json::FlatReader reader(line);
  if (!reader.next() || reader.text() != input || reader.next() || !reader.is_whole()) std::abort();
  return 0;
}
