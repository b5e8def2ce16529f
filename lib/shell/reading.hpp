#pragma once

#include <string_view>

namespace zero::shell {

/// Whether a script is made only of programs that are known to change no file, with no redirection into one.
bool only_reads(std::string_view script);
/// The same, but it may also look at a repository with git, which keeps caches where it can.
bool only_looks(std::string_view script);
/// Whether it starts only the common programs that find, search, filter, copy and pack files. This is a
/// guess, and no promise: awk and sed can do more.
bool only_handles_files(std::string_view script);
/// The programs that need other processes' files in /proc, or their own, to show the host.
constexpr std::string_view listing_programs = "ps pgrep pidof pstree top w df findmnt lsblk lsof mount";
/// Whether it only runs those and a few more like them, and at most picks lines from what they print. So what
/// it learns of a process is in its output, in whole lines.
bool only_lists(std::string_view script);

}  // namespace zero::shell
