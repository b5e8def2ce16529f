// The input is a pattern, a NUL, and the text to search. The fast search must find what RE2 finds line by
// line, unless the text has stray bytes, which RE2 alone matches nothing to.
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "tools/line_search.hpp"
#include "tools/text_edit.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [pattern, text] = cut({reinterpret_cast<const char*>(data), size}, '\0');
  const bool ignore_case = size % 2 == 0;
  try {
    const Regex regex(concat(ignore_case ? "(?im)" : "(?m)", pattern));
    Strings expected;
    for (const tools::Line& line : tools::lines_of(text)) {
      if (regex.found_in(line.text)) expected.emplace_back(line.text);
    }
    Strings found;
    tools::LineSearch(std::string(pattern), ignore_case).each_match(text, [&](std::string_view line, auto) {
      found.emplace_back(line);
      return true;
    });
    if (found != expected && utf8::find_stray(text) == npos) std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
