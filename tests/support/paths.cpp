#include "support/paths.hpp"

namespace zero::test {

Path zero_binary() {
  return ZERO_BINARY;
}

Path source_folder() {
  return ZERO_SOURCE_DIR;
}

}  // namespace zero::test
