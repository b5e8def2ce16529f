#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "web/charset.hpp"
#include "web/style.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  web::StyleSheet sheet;
  sheet.add(text);
  web::Declarations style = sheet.declarations_for({".a", "#b"});
  web::add_declarations(style, text);
  web::TextLook look{.background = web::white};
  look.apply(style);
  if (style.empty() && (web::hides_element(style) || !look.is_legible())) std::abort();
  // The last declaration wins, whatever came before.
  web::add_declarations(style, "display: none");
  if (!web::hides_element(style)) std::abort();

  try {
    if (!utf8::is_valid(web::text_of(text, "text/html"))) std::abort();
  } catch (const Error&) {
    // Not all input is text.
  }
  return 0;
}
