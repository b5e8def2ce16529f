// The input is a patch, a NUL, and the file to apply it to.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "tools/patch.hpp"

namespace {

bool changes_nothing(const zero::tools::Hunk& hunk) {
  return !hunk.final_newline &&
         std::ranges::all_of(hunk.lines, [](const zero::tools::HunkLine& line) { return line.kind == ' '; });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [patch, content] = cut({reinterpret_cast<const char*>(data), size}, '\0');
  try {
    for (const tools::FilePatch& file : tools::parse_patch(patch)) {
      const std::string patched = tools::apply_hunks(content, file.hunks);
      if (std::ranges::all_of(file.hunks, changes_nothing) && patched != content) std::abort();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
