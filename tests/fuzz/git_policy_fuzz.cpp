#include <cstdint>
#include <cstdlib>

#include "workspace/git_config.hpp"
#include "workspace/git_policy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [before, after] = cut({reinterpret_cast<const char*>(data), size}, '\1');
  const auto accepts = [](std::string_view) { return false; };
  const std::string kept = workspace::judge_git_config(before, after, accepts).harmless_text;
  if (!workspace::judge_git_config(before, kept, accepts).risky.empty()) std::abort();
  // The parser that follows git's own rules must find no program in what is called harmless.
  for (const auto& [name, value, subsection] :
       workspace::parse_git_config(workspace::judge_git_config("", after, accepts).harmless_text)) {
    if (is_one_of(name, "core.pager core.fsmonitor include.path") || name.starts_with("alias.")) std::abort();
  }
  return 0;
}
