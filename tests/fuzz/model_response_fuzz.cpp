// The first byte picks a wire format, and the rest is the body of its answer.
#include <cstdlib>

#include "../support/read_turn.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  if (size == 0) return 0;
  const model::Wire& wire = model::wire_for(static_cast<config::WireFormat>(data[0] % 4));
  const std::string_view body(reinterpret_cast<const char*>(data) + 1, size - 1);
  const std::string response = concat("HTTP/1.1 200 OK\r\n\r\n", body);
  if (test::read_turn(wire, {response, 1, 1}) != test::read_turn(wire, {response, MiB, MiB})) std::abort();
  // Whatever a server sends, in its head or as an error, the worst outcome is an Error.
  test::read_turn(wire, {concat("HTTP/1.1 ", body), 7, 7});
  model::fault_from_response(400, body);
  return 0;
}
