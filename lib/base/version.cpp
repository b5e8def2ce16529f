#include "base/version.hpp"

namespace zero {

std::string_view version() {
  return ZERO_VERSION;
}

}  // namespace zero
