#include "tools/shell_patch.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/regex.hpp"
#include "shell/marks.hpp"
#include "shell/simple_commands.hpp"

namespace zero::tools {
namespace {

/// The text is taken as it stands even if the delimiter has no quotes, since a patch is never meant to
/// expand.
std::optional<ShellPatch> patch_in_here_document(std::string_view script) {
  const std::string_view first_line = trim(take_line(script));
  const std::string_view delimiter =
      Regex(R"(^(?:cd +[\w./-]+ *&& *)?apply_?patch *<< *['"]?(\w+)['"]?$)").capture(first_line).value_or("");
  const std::string text = concat(trim(script), "\n");
  const size_t end = text.find(concat("\n", delimiter, "\n"));
  if (delimiter.empty() || (end != npos && end + delimiter.size() + 2 != text.size())) return std::nullopt;
  return ShellPatch{text.substr(0, end == npos ? end : end + 1),
                    std::string(Regex(R"(^cd +([\w./-]+))").capture(first_line).value_or(""))};
}

}  // namespace

bool is_patch(std::string_view text) {
  text = trim(text);
  return text.starts_with("*** Begin Patch") || text.starts_with("diff --git ") ||
         (text.starts_with("--- ") && contains(text, "\n+++ "));
}

std::optional<ShellPatch> patch_in_script(std::string_view script) {
  if (is_patch(script)) return ShellPatch{std::string(script)};
  const auto holds = [&](std::string_view sign) { return contains(script, sign); };
  if (std::ranges::none_of(std::array{"apply_patch", "applypatch", "*** ", "@@", "+++ "}, holds))
    return std::nullopt;
  if (std::optional<ShellPatch> found = patch_in_here_document(trim(script))) return found;
  const std::vector<Strings> commands = shell::simple_commands(script);
  const auto applies = [](const Strings& words) { return is_one_of(words[0], "apply_patch applypatch"); };
  if (commands.size() == 1 && applies(commands[0]) && commands[0].size() == 2 && is_patch(commands[0][1]) &&
      !contains(commands[0][1], shell::mark::unknown))
    return ShellPatch{commands[0][1]};
  const auto is_patch_line = [](const Strings& words) { return is_one_of(words[0], "*** @@ +++"); };
  if (std::ranges::none_of(commands, applies) && std::ranges::none_of(commands, is_patch_line))
    return std::nullopt;
  throw Error(
      "nothing was run, since the shell does not apply patches; send the patch alone to the tool "
      "apply_patch");
}

}  // namespace zero::tools
