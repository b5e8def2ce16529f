#include "broker/listers.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/ascii.hpp"

namespace zero::broker {
namespace {

using Words = std::span<const std::string>;

constexpr std::string_view find_words_on_owners = "-user -group -uid -gid -nouser -nogroup -ls -printf";
/// None of these runs or writes anything, follows a link or gets past a -prune.
constexpr std::string_view other_find_words =
    "-a -and -o -or -not -name -iname -path -ipath -regex -iregex -regextype -type -size -empty -perm -links "
    "-mtime -mmin -ctime -cmin -atime -amin -newer -newermt -maxdepth -xdev -mount -prune -print -print0 "
    "-quit";

bool has_option(Words words, const char* letters) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    return word.starts_with('-') && word.find_first_of(letters) != npos;
  });
}

/// Whether a path means the same inside as outside, and the command can't change that.
bool is_the_hosts(const Call& call, const std::string& path, const SupervisorRights& powers) {
  const os::Fd file = call.open_path(AT_FDCWD, path, true);
  const Path named = place_of(call.open_path(AT_FDCWD, ".", true)) / path;
  const Path place = place_of(file);
  const auto holds_it = [&](const Path& top) { return is_within(place, top) || is_within(named, top); };
  return file && is_same_file(file, named) && !holds_it("/proc") && !holds_it("/tmp") &&
         (!powers.writes_workspace || std::ranges::none_of(powers.grants->writable, holds_it));
}

/// For ls, stat and namei. Nothing if they have an option that we don't know to be harmless.
std::optional<Strings> files_among(std::string_view program, Words words) {
  Strings files;
  for (size_t at = 0; at < words.size(); ++at) {
    if (program == "stat" && words[at] == "-c") {
      ++at;
    } else if (!words[at].starts_with('-')) {
      files.push_back(words[at]);
    } else if (words[at].size() == 1 || words[at].find_first_not_of("1AFSadghilmnorst", 1) != npos) {
      return std::nullopt;
    }
  }
  return files;
}

/// Nothing unless find is asked about owners, and only to look.
std::optional<Strings> starting_points_among(Words words) {
  const auto is_on_owners = [](const std::string& word) { return is_one_of(word, find_words_on_owners); };
  const auto only_looks = [&](const std::string& word) {
    return !word.starts_with('-') || ascii::is_digit(word[1]) || is_on_owners(word) ||
           is_one_of(word, other_find_words);
  };
  if (std::ranges::none_of(words, is_on_owners) || !std::ranges::all_of(words, only_looks))
    return std::nullopt;
  return Strings(words.begin(), std::ranges::find_if(words, [](const std::string& word) {
                   return word.starts_with('-') || word == "(" || word == "!";
                 }));
}

}  // namespace

bool lists_processes(std::string_view program) {
  return is_one_of(program, "ps top pgrep pstree w htop");
}

bool may_list_outside(std::string_view program, const FilterOptions& options) {
  return lists_processes(program) || (options.has_own_users && is_one_of(program, "ls stat namei id find"));
}

std::optional<Listing> listing_outside(const Call& call, std::string_view program, Words arguments,
                                       const SupervisorRights& powers) {
  if (!powers.grants->sees_host || powers.has_own_processes || !may_list_outside(program, powers))
    return std::nullopt;
  if (program == "htop" || (program == "top" && !has_option(arguments, "b")) ||
      (program == "ls" && !has_option(arguments, "lnog")))
    return std::nullopt;
  Listing listing{"/", {arguments.begin(), arguments.end()}};
  if (lists_processes(program) || program == "id") return listing;

  const std::optional<Strings> paths =
      program == "find" ? starting_points_among(arguments) : files_among(program, arguments);
  const auto is_listable = [&](const std::string& path) { return is_the_hosts(call, path, powers); };
  if (!paths || !(paths->empty() ? is_listable(".") : std::ranges::all_of(*paths, is_listable)))
    return std::nullopt;
  listing.directory = place_of(call.open_path(AT_FDCWD, ".", true));
  if (program == "find" && !powers.other_runs.empty()) {
    listing.arguments.insert(listing.arguments.begin() + std::ssize(*paths),
                             {"(", "-samefile", powers.other_runs, "-prune", "-o", "-true", ")"});
  }
  return listing;
}

}  // namespace zero::broker
