#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/regex.hpp"
#include "base/utf8.hpp"
#include "hooks/condition.hpp"
#include "tools/builtin.hpp"
#include "tools/call_repair.hpp"
#include "tools/edit_report.hpp"
#include "tools/lookalikes.hpp"
#include "tools/notebook.hpp"

/// The first line is a schema, a hook's condition or the text that an edit seeks, and the rest is what it is
/// applied to.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  const auto [first, rest] = cut(std::string_view(reinterpret_cast<const char*>(data), size), '\n');
  const ToolSpec servers{"mcp_tool", "", std::string(first)};
  const ToolSpec bash{.name = "bash",
                      .parameters = R"({"properties": {"command": {"type": "string"}}})",
                      .traits = tools::traits_of("bash")};
  tools::repair_call({"", "mcp_tool", std::string(rest)}, {&servers});
  tools::repair_call({"", "bash", json::dump({{"command", rest}})}, {&bash});
  tools::signature_of(servers);
  tools::notebook_as_text(rest);
  static const mask::Masker masker;
  tools::nearest_lines(rest, first, masker);
  tools::changed_lines(first, rest, masker);
  if (utf8::is_valid(first) && first.size() < KiB && !Regex(tools::lookalike_pattern(first)).found_in(first))
    std::abort();
  try {
    hooks::Condition(first).is_met_by({"Bash"}, {{"command", rest}}, "/work");
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
