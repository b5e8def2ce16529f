#include <nlohmann/json.hpp>

#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/json_edit.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto read = [](const std::string& text) { return json::parse(text, json::Comments::allowed); };
  const std::string text(reinterpret_cast<const char*>(data), size);
  Json wanted;
  try {
    wanted = read(text);
  } catch (const Error&) {
  }
  if (!wanted.is_object()) return 0;

  Json less = wanted;
  less.erase("a");
  if (read(json::without_member(text, {"a"})) != less) std::abort();
  if (!wanted["a"].is_object()) wanted["a"] = nullptr;
  wanted["a"]["b"] = 1;
  if (read(json::with_member(text, {"a", "b"}, 1)) != wanted) std::abort();
  return 0;
}
