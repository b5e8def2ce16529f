#include "shell/git.hpp"

#include <algorithm>
#include <array>

#include "shell/marks.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {
namespace {

bool names_everything(const GetoptArguments& arguments, const ShellPaths& places) {
  return std::ranges::any_of(arguments.operands(), [&](const std::string& operand) {
    const std::string path = replace_all(operand, mark::star, "*");
    return is_one_of(path, ". ./ .. ../ * ./* :/ :/. :/*") ||
           (path.starts_with('/') && is_within(places.workspace, absolute(path, "/")));
  });
}

bool resets_hard(const GetoptArguments& arguments, const ShellPaths& /*places*/) {
  return arguments.has("--hard");
}

bool cleans(const GetoptArguments& arguments, const ShellPaths& /*places*/) {
  return arguments.has("-f --force") && !arguments.has("-n --dry-run");
}

bool checks_out_everything(const GetoptArguments& arguments, const ShellPaths& places) {
  return names_everything(arguments, places) && !arguments.has("-p --patch --ours --theirs");
}

bool restores_everything(const GetoptArguments& arguments, const ShellPaths& places) {
  const bool only_unstages = arguments.has("-S --staged") && !arguments.has("-W --worktree");
  return !only_unstages && checks_out_everything(arguments, places);
}

bool switches_by_force(const GetoptArguments& arguments, const ShellPaths& /*places*/) {
  return arguments.has("-f --force --discard-changes");
}

bool pushes_by_force(const GetoptArguments& arguments, const ShellPaths& /*places*/) {
  const auto is_forced = [](const std::string& refspec) { return refspec.starts_with('+'); };
  return !arguments.has("-n --dry-run") && (arguments.has("-f --force --force-with-lease --mirror") ||
                                            std::ranges::any_of(arguments.operands(), is_forced));
}

struct GitRule {
  std::string_view verb;
  std::string_view valued_options;
  bool (*applies)(const GetoptArguments&, const ShellPaths&);
  std::string_view reason;
};
constexpr std::array<GitRule, 7> git_rules{{
    {"reset", "", resets_hard, "git reset --hard discards uncommitted work"},
    {"clean", "-e --exclude", cleans, "git clean -f deletes untracked files"},
    {"checkout", "-b -B", checks_out_everything,
     "git checkout of a whole directory discards uncommitted work"},
    {"checkout", "-b -B", switches_by_force, "git checkout --force discards uncommitted work"},
    {"switch", "-c -C", switches_by_force, "git switch --discard-changes discards uncommitted work"},
    {"restore", "-s --source", restores_everything,
     "git restore of a whole directory discards uncommitted work"},
    {"push", "-o --push-option", pushes_by_force, "a force push overwrites the remote's history"},
}};

}  // namespace

Reason judge_git(Words words, const ShellPaths& places) {
  const GetoptArguments global(words, "-C -c --git-dir --work-tree --namespace --config-env",
                               GetoptArguments::Options::first);
  const Strings& command = global.operands();
  for (const GitRule& rule : git_rules) {
    if (command.empty() || command[0] != rule.verb) continue;
    const GetoptArguments arguments(after(command, 1), rule.valued_options);
    if (rule.applies(arguments, places) && !arguments.has("-h --help")) return std::string(rule.reason);
  }
  return std::nullopt;
}

}  // namespace zero::shell
