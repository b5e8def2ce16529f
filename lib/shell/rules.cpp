#include "shell/rules.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "base/wildcard.hpp"
#include "shell/git.hpp"
#include "shell/marks.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {
namespace {

/// What lies in /dev and holds no data to lose, besides the terminals.
constexpr std::string_view harmless_devices =
    "null zero full random urandom stdin stdout stderr fd shm mqueue pts ptmx console kmsg log tcp udp";

bool means_everything(std::string_view name) {
  return name == mark::every_file || (!name.empty() && name.find_first_not_of(mark::star) == name.npos);
}

bool holds(const Path& directory, const Path& place) {
  return place.is_absolute() && is_within(place, directory);
}

bool is_git_directory(const Path& path, const ShellPaths& places) {
  const std::string name = path.filename();
  const bool matches = name.starts_with('.') && contains(name, mark::star) &&
                       wildcard_match(replace_all(name, mark::star, "*"), ".git");
  return (name == ".git" || matches) && holds(path.parent_path(), places.workspace);
}

/// What valuable data removing `path` would destroy.
std::optional<std::string_view> loss(Path path, const ShellPaths& places) {
  while (means_everything(path.filename().native())) path = path.parent_path();
  if (path == "/") return "the whole file system";
  if (holds(path, places.home)) return "the home directory";
  if (holds(path, places.workspace)) return "the workspace";
  if (is_git_directory(path.filename() == "objects" ? path.parent_path() : path, places))
    return "the repository's history";
  return std::nullopt;
}

/// Only a few commas are followed, which keeps both the work and the result small.
Strings alternatives(const std::string& word) {
  constexpr ptrdiff_t max_commas = 4;
  return word.size() <= NAME_MAX && std::ranges::count(word, ',') <= max_commas ? expand_braces(word)
                                                                                : Strings{word};
}

Reason judge_rm(Words words, const ShellPaths& places) {
  const GetoptArguments arguments(words, "");
  const bool recursive = arguments.has("-r -R --recursive");
  for (const std::string& operand : arguments.operands()) {
    if (!recursive && !operand.ends_with(mark::every_file)) continue;
    for (const std::string& path : alternatives(operand)) {
      if (Reason reason = judge_removal("rm", path, places)) return reason;
    }
  }
  return std::nullopt;
}

Reason judge_dd(Words words, const ShellPaths& places) {
  for (const std::string& word : words) {
    if (!word.starts_with("of=")) continue;
    if (Reason reason = judge_writing(cut(word, '=').second, places)) return reason;
  }
  return std::nullopt;
}

Reason judge_writing_each(Words words, const ShellPaths& places) {
  const GetoptArguments arguments(words, "--random-source");
  for (const std::string& operand : arguments.operands()) {
    if (Reason reason = judge_writing(operand, places)) return reason;
  }
  return std::nullopt;
}

Reason judge_cp(Words words, const ShellPaths& places) {
  return words.empty() ? std::nullopt : judge_writing(words.back(), places);
}

Reason judge_formatting(Words words, const ShellPaths& /*places*/) {
  if (GetoptArguments(words, "").operands().empty()) return std::nullopt;
  return "formatting a device erases what it holds";
}

Reason judge_wipefs(Words words, const ShellPaths& /*places*/) {
  const GetoptArguments arguments(words, "-o -t -O");
  if (!arguments.has("-a --all -o --offset") || arguments.has("-n --no-act")) return std::nullopt;
  return "wipefs erases a device's file systems";
}

struct Rule {
  std::string_view programs;
  Reason (*judge)(Words, const ShellPaths&);
};
constexpr std::array<Rule, 7> rules{{
    {"rm", judge_rm},
    {"git", judge_git},
    {"dd", judge_dd},
    {"tee shred", judge_writing_each},
    {"cp", judge_cp},
    {"mkfs mke2fs mkdosfs mkntfs mkswap blkdiscard", judge_formatting},
    {"wipefs", judge_wipefs},
}};

}  // namespace

std::string absolute(std::string_view path, std::string_view directory) {
  const std::string whole = path.starts_with('/') ? std::string(path) : concat(directory, "/", path);
  const bool start_unknown = path.starts_with(mark::unknown) || path.starts_with(mark::download);
  if (path.empty() || start_unknown || (path[0] != '/' && !directory.starts_with('/')) ||
      whole.size() > PATH_MAX)
    return std::string(mark::unknown);
  Strings names;
  for (std::string& name : split(whole, "/")) {
    if (name == ".." && !names.empty()) names.pop_back();
    if (name != ".." && name != ".") names.push_back(std::move(name));
  }
  return "/" + join(names, "/");
}

Reason judge_program(std::string_view program, Words arguments, const ShellPaths& places) {
  if (program.starts_with("mkfs.")) program = "mkfs";
  const auto* rule =
      std::ranges::find_if(rules, [&](const Rule& entry) { return is_one_of(program, entry.programs); });
  return rule == rules.end() ? std::nullopt : rule->judge(arguments, places);
}

Reason judge_removal(std::string_view program, std::string_view path, const ShellPaths& places) {
  const auto lost = loss(absolute(path, places.directory.native()), places);
  return lost ? Reason(concat(program, " would wipe ", *lost)) : std::nullopt;
}

Reason judge_writing(std::string_view path, const ShellPaths& places) {
  const Strings names = split(absolute(path, places.directory.native()), "/");
  if (names.size() < 2 || names[0] != "dev") return std::nullopt;
  if (is_one_of(names[1], harmless_devices) || names[1].starts_with("tty")) return std::nullopt;
  return "writing to a device overwrites what it holds";
}

}  // namespace zero::shell
