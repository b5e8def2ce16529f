#include "os/random.hpp"

#include <unistd.h>

#include "base/encoding.hpp"
#include "base/error.hpp"

namespace zero::os {
namespace {

void fill(void* bytes, size_t size) {
  if (getentropy(bytes, size) != 0) throw SystemError("cannot get random bytes");
}

}  // namespace

std::string random_hex(size_t digits) {
  std::string bytes((digits + 1) / 2, '\0');
  fill(bytes.data(), bytes.size());
  return to_hex(bytes).substr(0, digits);
}

uint64_t random_below(uint64_t bound) {
  uint64_t value = 0;
  fill(&value, sizeof value);
  return value % bound;
}

}  // namespace zero::os
