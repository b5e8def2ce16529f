#include "base/version.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace zero {

std::string_view version() {
  return ZERO_VERSION;
}

void refuse_if_newer(std::string_view what, int64_t stored, int64_t known) {
  if (stored > known) throw Error(Exit::setup, concat(what, " has version ", stored, ", from a newer zero"));
}

}  // namespace zero
