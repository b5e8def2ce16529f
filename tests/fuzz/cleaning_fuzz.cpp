#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "scan/cleaning.hpp"

// Gumbo has assertions that hostile tags can trip, which is why it runs in a process of its own. So the input
// gets only these, and what is tried is our reading of extents.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  constexpr std::string_view tags[]{"<!--", "-->",   "<p hidden>", "</p>",
                                    "<li>", "<pre>", "</pre>",     "<a href=x>"};
  std::string text;
  for (const unsigned char c : std::string_view(reinterpret_cast<const char*>(data), size)) {
    if (c < std::size(tags)) {
      text += tags[c];
    } else {
      text += c == '<' ? std::string("< ") : std::string(1, static_cast<char>(c));
    }
  }
  for (const scan::TextFormat form :
       {scan::TextFormat::page, scan::TextFormat::html, scan::TextFormat::text}) {
    if (!utf8::is_valid(scan::cleaned(text, form))) std::abort();
  }
  return 0;
}
