#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "base/dotenv.hpp"
#include "base/text.hpp"

namespace {

using namespace zero;

void require(bool invariant) {
  if (!invariant) std::abort();
}

std::string in_quotes(std::string_view value) {
  return concat('"', replace_all(replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\""), "\r", "\\r"),
                '"');
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const size_t lines = std::ranges::count(text, '\n') + 1;
  size_t previous_line = 0;
  for (const dotenv::Assignment& one : dotenv::parse(text)) {
    require(!one.name.empty() && contains(text, one.name) && contains(text, one.written));
    require(one.value.size() <= one.written.size());
    require(previous_line < one.line && one.line <= lines);
    previous_line = one.line;
  }
  // Any value at all comes back from its quoted form.
  const auto again = dotenv::parse(concat("export NAME = ", in_quotes(text), " # comment\r\n"));
  require(again.size() == 1 && again[0].name == "NAME" && again[0].value == text);
  return 0;
}
