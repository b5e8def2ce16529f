#include <cstdlib>

#include "net/sse.hpp"

namespace {

using namespace zero;

Strings events_in(std::string_view stream, size_t step) {
  Strings events;
  net::SseParser parser(
      [&](std::string_view name, std::string_view data) { events.push_back(concat(name, "\n", data)); });
  for (size_t at = 0; at < stream.size(); at += step) parser.feed(stream.substr(at, step));
  parser.finish();
  return events;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view stream(reinterpret_cast<const char*>(data), size);
  const Strings whole = events_in(stream, size);
  if (events_in(stream, 1) != whole || events_in(stream, 7) != whole) std::abort();
  return 0;
}
