#include <cstdlib>

#include "base/error.hpp"
#include "map/records.hpp"

namespace {

using namespace zero;

/// With the error that ends them, if any, as the last.
Strings records_in(std::string_view input, size_t step) {
  Strings found;
  map::Records records;
  try {
    for (size_t at = 0; !records.has_ended(); at += step) {
      records.feed(input.substr(std::min(at, input.size()), step));
      while (std::optional<std::string> record = records.next()) found.push_back(std::move(*record));
    }
  } catch (const Error& error) {
    found.emplace_back(error.what());
  }
  return found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (records_in(input, 1) != records_in(input, size + 1)) std::abort();
  return 0;
}
