#include <cstdlib>

#include "map/checked_lines.hpp"
#include "map/table.hpp"

namespace {

using namespace zero;

/// With the error that ends them, if any, as the last.
Strings records_in(map::Records&& records, std::string_view input, size_t step) {
  Strings found;
  try {
    for (size_t at = 0; at < input.size() + step; at += step) {
      records.feed(input.substr(std::min(at, input.size()), step));
      while (std::optional<std::string> record = records.next()) found.push_back(std::move(*record));
    }
  } catch (const Error& error) {
    found.emplace_back(error.what());
  }
  return found;
}

template <typename Kind>
void check_any_pieces(std::string_view input, const auto&... arguments) {
  const Strings records = records_in(Kind(arguments...), input, input.size() + 1);
  if (records != records_in(Kind(arguments...), input, 1)) std::abort();
  for (const std::string& record : records) json::fields_of(record);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const config::Warn ignore = [](const std::string&) {};
  check_any_pieces<map::LineRecords>(input);
  check_any_pieces<map::ArrayRecords>(input);
  check_any_pieces<map::TableRecords>(input, ",;\t|", ignore);
  records_in(map::CheckedLines(ignore), input, 64);
  return 0;
}
