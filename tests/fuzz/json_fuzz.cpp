#include <cstdint>
#include <cstdlib>

#include <nlohmann/json.hpp>
#include "base/flat_json.hpp"
#include "base/json_series.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  for (json::FlatReader reader(input); reader.next();) {
  }
  json::ShapeCachingParser series;
  for (const std::string& document : split(input, "\n")) {
    if (json::dump(series.parse(document)) != json::parse_or_null(document).dump()) std::abort();
  }
  const Json text = input;
  if (json::dump(text) != text.dump(-1, ' ', false, Json::error_handler_t::replace)) std::abort();
  if (input.empty() || !utf8::is_valid(input)) return 0;
  const std::string line = json::FlatWriter().text("key", input).finish();
  json::FlatReader reader(line);
  if (!reader.next() || reader.text() != input || reader.next() || !reader.is_whole()) std::abort();
  return 0;
}
