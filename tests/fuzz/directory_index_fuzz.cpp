#include <cstdint>
#include <cstdlib>

#include "workspace/directory_index.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero::workspace;
  const std::string bytes =
      "zero directory index 1\n" + std::string(reinterpret_cast<const char*>(data), size);
  const IndexedDirectories directories = parse_directories(bytes);
  for (const IndexedDirectory& directory : directories) {
    if (directory.name().size() + directory.parent_name().size() > 2 * directory.path.size()) std::abort();
  }
  if (!directories.empty() && serialize_directories(directories) != bytes) std::abort();
  return 0;
}
