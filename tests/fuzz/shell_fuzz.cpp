#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "shell/destructive.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const std::string_view script(reinterpret_cast<const char*>(data), size);
  const shell::ShellPaths places{"/srv/app", "/srv/app/src", "/home/me"};
  shell::destructive_reason(script, places);
  const std::string quoted = concat("echo '", replace_all(script, "'", "'\\''"), "'");
  if (shell::destructive_reason(quoted, places)) std::abort();
  return 0;
}
