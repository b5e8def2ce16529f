#include <cstdint>
#include <cstdlib>

#include "base/utf8.hpp"
#include "scan/detector.hpp"
#include "scan/marking.hpp"
#include "scan/server.hpp"
#include "scan/unicode.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const scan::Detection detection = scan::detect(text);
  if (detection.score < 0 || detection.score > 1 || (detection.score > 0) == detection.findings.empty())
    std::abort();

  const std::string visible = scan::without_invisible(text);
  if (!utf8::is_valid(visible) || scan::without_invisible(visible) != visible) std::abort();

  const std::string shown = scan::with_invisible_shown(text);
  if (!utf8::is_valid(shown) || scan::without_invisible(shown) != shown) std::abort();

  const std::string marked = scan::marked_untrusted(shown, scan::judge({}, scan::TextOrigin::tool_output));
  if (marked.find("</untrusted-") != marked.rfind("</untrusted-")) std::abort();

  if (contains(scan::reply_to(text).value_or(""), "\n")) std::abort();
  return 0;
}
