#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "undo/footprint.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const undo::Footprint footprint =
      undo::Footprint::of_script({reinterpret_cast<const char*>(data), size}, "/nowhere/app");
  const undo::Footprint stored = undo::Footprint::from_json(json::parse(json::dump(footprint.to_json())));
  for (const std::string& path : footprint.paths) {
    if (!path.starts_with("//") && stored.evidence_for(path, false, false) != undo::Evidence::named)
      std::abort();
  }
  return 0;
}
