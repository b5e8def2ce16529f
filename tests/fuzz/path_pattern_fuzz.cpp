#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/wildcard.hpp"
#include "workspace/ignore.hpp"

/// The first line is a path, and the rest is both a pattern and an ignore file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [path, text] = cut({reinterpret_cast<const char*>(data), size}, '\n');
  workspace::IgnoreRules rules;
  rules.add("/top", text);
  rules.ignores(concat("/top/", path), size % 2 == 0);
  rules.add("/top", "!*");
  if (rules.ignores(concat("/top/", path), false)) std::abort();

  Strings patterns;
  try {
    patterns = expand_braces(text);
  } catch (const Error&) {
    return 0;
  }
  if (patterns.empty() || patterns.size() > 256) std::abort();
  for (const std::string& pattern : patterns) PathPattern(pattern).matches(path);
  return 0;
}
