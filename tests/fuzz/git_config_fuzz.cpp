#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "workspace/git_config.hpp"

namespace {

void require(bool invariant) {
  if (!invariant) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const auto& [name, value, subsection] : workspace::parse_git_config(text)) {
    require(name == lowercase(name) && value.size() < size);
  }
  // Nothing on earlier lines keeps a later setting from being found.
  const auto settings = workspace::parse_git_config(concat(text, "\n\n[core]\nhooksPath = x\n"));
  require(!settings.empty() && settings.back().name == "core.hookspath" && settings.back().value == "x");
  return 0;
}
