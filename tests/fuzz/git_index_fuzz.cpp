#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "workspace/git_index.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const auto source = [&](size_t offset, size_t count) {
    return std::string(bytes.substr(std::min(offset, size), count));
  };
  workspace::parse_git_index(source, [](const workspace::IndexEntry& entry) {
    const std::string path = concat('/', entry.path, '/');
    for (const char* hostile : {"//", "/./", "/../", "/.git/"}) {
      if (contains(path, hostile)) std::abort();
    }
    if (path.find('\0') != npos || (entry.object.size() != 20 && entry.object.size() != 32)) std::abort();
  });
  return 0;
}
