#include "hooks/condition.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/wildcard.hpp"
#include "hooks/matcher.hpp"
#include "shell/marks.hpp"
#include "shell/simple_commands.hpp"

namespace zero::hooks {

Condition::Condition(std::string_view text) {
  const auto [tool, rest] = cut(trim(text), '(');
  if (tool.find_first_of(" |&)") != npos || (contains(text, "(") && (tool.empty() || !rest.ends_with(')'))))
    throw Error("it must be one rule, such as Bash(git push *) or Edit(*.ts)");
  tool_ = tool;
  pattern_ = rest.substr(0, rest.size() - 1);
  if (pattern_.ends_with(":*")) pattern_.replace(pattern_.size() - 2, 1, " ");  // the older spelling
}

bool Condition::is_met_by(const Strings& names, const Json& input, const Path& workspace) const {
  // A rule for Edit is about every tool that changes a file.
  if (!Matcher(tool_ == "Edit" ? "Edit|Write" : tool_).matches(names)) return false;
  if (pattern_.empty()) return true;
  if (input.contains("file_path")) return matches_file(json::text(input, "file_path"), workspace);
  if (std::ranges::count(names, "Bash") > 0) {
    // A command that is typed into a process may arrive in pieces.
    return input.contains("session_id") ||
           std::ranges::any_of(shell::simple_commands(json::text(input, "command")),
                               std::bind_front(&Condition::may_match_command, this));
  }
  if (pattern_.starts_with("domain:"))
    return wildcard_match(concat("*", cut(pattern_, ':').second, "*"), lowercase(json::text(input, "url")));
  return std::ranges::any_of(
             input,
             [&](const Json& value) { return value.is_string() && wildcard_match(pattern_, value); }) ||
         input.contains("pattern");
}

bool Condition::may_match_command(const Strings& words) const {
  const std::string written = join(words, " ");
  const std::string line = written.substr(words[0].rfind('/') + 1);
  if (const size_t unknown = line.find(shell::mark::unknown); unknown != npos) {
    const size_t known = std::min(unknown, pattern_.find('*'));
    if (line.substr(0, known) == pattern_.substr(0, known)) return true;
  }
  // "git push *" is also meant for a bare "git push".
  return std::ranges::any_of(Strings{written, line, line + " "},
                             [&](const std::string& form) { return wildcard_match(pattern_, form); });
}

bool Condition::matches_file(const Path& file, const Path& workspace) const {
  if (pattern_.starts_with('~'))
    return GlobPattern("**" + pattern_.substr(1)).matches(file.relative_path().native());
  const bool is_absolute =
      pattern_.starts_with("//") || (pattern_.starts_with('/') && !is_within(file, workspace));
  const std::string relative =
      is_absolute || !is_within(file, workspace) ? file.relative_path() : file.lexically_relative(workspace);
  return GlobPattern(pattern_.starts_with("//") || pattern_.starts_with("./") ? pattern_.substr(1) : pattern_)
      .matches(relative);
}

}  // namespace zero::hooks
