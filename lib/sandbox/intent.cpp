#include "sandbox/intent.hpp"

#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "shell/launchers.hpp"
#include "shell/reading.hpp"
#include "shell/spelling.hpp"
#include "workspace/resolve.hpp"

namespace zero::sandbox {
namespace {

constexpr size_t most_words_followed = 500;
constexpr std::string_view recursive_readers = "grep egrep fgrep rg ag ack find fd tar zip cp rsync diff";

bool is_script(const Strings& arguments) {
  return arguments.size() == 3 && shell::is_shell(Path(arguments[0]).filename().native()) &&
         arguments[1] == "-c";
}

std::string as_script(const Strings& arguments) {
  return is_script(arguments) ? arguments[2] : shell::quoted_words(arguments);
}

/// What follows ~ or $HOME, if the word starts so.
std::optional<std::string_view> beneath_home(std::string_view word) {
  const auto [first, rest] = cut(word, '/');
  return is_one_of(first, "~ $HOME ${HOME}") ? std::optional(rest) : std::nullopt;
}

/// /proc/cpuinfo and the like don't count.
bool leads_to_processes(std::string_view word) {
  constexpr std::string_view proc = "/proc/";
  if (word == "/proc" || word == proc || contains(word, "cmdline")) return true;
  return word.starts_with(proc) &&
         (ascii::is_digit(word[proc.size()]) || !ascii::is_alnum(word[proc.size()]));
}

}  // namespace

Intent::Intent(const Strings& arguments, const Path& directory, const Path& home)
    : text(is_script(arguments) ? arguments[2] : join(arguments, " ")),
      words(split(text, " \t\r\n'\"`;|&<>()=:")),
      only_reads(is_script(arguments) && shell::only_reads(text)),
      only_lists(shell::only_lists(as_script(arguments))) {
  // A quoted path may hold blanks, and a path in another language's string may follow a comma.
  Strings names = is_script(arguments) ? split(text, "'\"\n") : arguments;
  for (const std::string& word : words) {
    names.push_back(word);
    if (contains(word, ",")) std::ranges::move(split(word, ",[]"), std::back_inserter(names));
    reads_recursively |= is_one_of(word.substr(word.rfind('/') + 1), recursive_readers);
  }
  std::set<std::string> seen{"."};
  std::set<Path> found{directory};
  bool names_tools_files = false;
  for (std::string& name : names) {
    if (const std::optional<std::string_view> rest = beneath_home(name)) {
      const bool is_tools = rest->starts_with('.') || cut(*rest, '/').first == "go";
      std::error_code absent;
      names_tools_files |= is_tools;
      looks_at_home |=
          std::filesystem::exists(home / cut(*rest, '/').first, absent) || rest->starts_with('*');
      name = home / *rest;
    }
    name.resize(std::min(name.size(), name.find('$')));
    if ((!contains(name, "/") && name != "..") || seen.size() > most_words_followed ||
        !seen.insert(name).second)
      continue;
    const Path path = directory / name;
    for (const Path& match :
         name.find_first_of("*?[{") == npos ? std::vector{path} : workspace::expand_wildcards(path)) {
      std::error_code absent;
      if (Path real = std::filesystem::canonical(match, absent); !absent) found.insert(std::move(real));
    }
  }
  looks_at_home &= !names_tools_files;
  paths.assign(found.begin(), found.end());
  const auto is_log = [](const Path& path) { return is_within(path, "/var/log"); };
  cuts_logged_commands = contains(text, "_CMDLINE") || (std::ranges::any_of(paths, is_log) &&
                                                        (contains(text, "CMD") || contains(text, "COMMAND")));
  const auto is_in_proc = [](const Path& path) { return is_within(path, "/proc"); };
  // find and stat read the table of mounts for these.
  const bool asks_for_mounts = contains(text, "-fstype") || contains(text, "%F") || contains(text, "%m");
  if (std::ranges::any_of(words, leads_to_processes)) {
    proc_use = ProcUse::processes;
  } else if (!asks_for_mounts && std::ranges::none_of(paths, is_in_proc) &&
             (reads_recursively || std::ranges::count(words, "git") > 0 || !contains(text, "proc")) &&
             shell::only_handles_files(as_script(arguments))) {
    proc_use = ProcUse::none;
  }
}

}  // namespace zero::sandbox
