#include <nlohmann/json.hpp>

#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "config/hook_scripts.hpp"
#include "hooks/document.hpp"
#include "hooks/verdict.hpp"

namespace {

using namespace zero;
using namespace zero::hooks;

void require(bool invariant) {
  if (!invariant) std::abort();
}

Hooks hooks_in(std::string_view text) {
  try {
    return read_document(parse_text(text), Scope::user).hooks;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  // Whatever is read, in either format, comes back from the entry that is written for it.
  for (const Hook& hook : hooks_in(text)) {
    const Hooks again = hooks_in(json::dump({{"hooks", Json::array({entry_of(hook)})}}));
    require(again.size() == 1 && again[0].arguments == hook.arguments && again[0].event == hook.event);
  }
  for (const Path& script : config::scripts_run_by({"sh", "-c", text}, "/nowhere", "/nowhere/home"))
    require(script.is_absolute());
  // No output makes up for a failing status, and a rewrite is always an object.
  const Hook guard{.event = EventKind::before_tool};
  require(judge(guard, {.status = 1, .out = text}).decision != HookDecision::allow);
  const HookVerdict verdict = judge(guard, {.status = 0, .out = text});
  require(verdict.updated_input.empty() || json::parse(verdict.updated_input).is_object());
  return 0;
}
