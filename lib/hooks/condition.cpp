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
  // This is the older spelling of a prefix, which "npm run test:unit" has as well as "npm run test".
  if (pattern_.ends_with(":*")) pattern_.erase(pattern_.size() - 2, 1);
}

bool Condition::is_met_by(const Strings& names, const Json& input, const Path& workspace) const {
  // A rule for Edit is about every tool that changes a file.
  if (!Matcher(tool_ == "Edit" ? "Edit|Write" : tool_).matches(names)) return false;
  if (pattern_.empty()) return true;
  if (input.contains("file_path")) return matches_file(json::text(input, "file_path"), workspace);
  if (std::ranges::count(names, "Bash") > 0) {
    const std::string& script = json::text(input, "command");
    // What is typed into a process may arrive in pieces, and only the script as written has the redirections.
    return input.contains("session_id") || wildcard_match(pattern_, script) ||
           std::ranges::any_of(shell::simple_commands(script),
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
  // The words have lost their quotes, so the pattern must too.
  const auto unquoted = [](std::string text) {
    std::erase_if(text, [](char letter) { return letter == '"' || letter == '\''; });
    return text;
  };
  const std::string pattern = unquoted(pattern_);
  const std::string written = unquoted(join(words, " "));
  const std::string line = written.substr(unquoted(words[0]).rfind('/') + 1);
  if (const size_t unknown = line.find(shell::mark::unknown); unknown != npos) {
    const size_t known = std::min(unknown, pattern.find('*'));
    if (line.substr(0, known) == pattern.substr(0, known)) return true;
  }
  // "git push *" is also meant for a bare "git push".
  return std::ranges::any_of(Strings{written, line, line + " "},
                             [&](const std::string& form) { return wildcard_match(pattern, form); });
}

bool Condition::matches_file(const Path& file, const Path& workspace) const {
  const bool is_absolute =
      pattern_.starts_with("//") || pattern_.starts_with('~') || !is_within(file, workspace);
  std::string pattern =
      pattern_.starts_with("//") || pattern_.starts_with("./") ? pattern_.substr(1) : pattern_;
  if (pattern.starts_with('~')) pattern.replace(0, 1, "**");
  if (pattern.ends_with('/')) pattern.pop_back();
  const GlobPattern glob(pattern);
  // A rule that names a directory is about all that is in it.
  for (Path path = is_absolute ? file.relative_path() : file.lexically_relative(workspace); !path.empty();
       path = path.parent_path()) {
    if (glob.matches(path.native())) return true;
  }
  return false;
}

}  // namespace zero::hooks
