#pragma once

#include <string_view>

namespace zero::shell {

/// Whether a script is made only of programs that are known to change no file, with no redirection into one.
bool only_reads(std::string_view script);
/// The same, but it may also look at a repository with git, which keeps caches where it can.
bool only_looks(std::string_view script);

}  // namespace zero::shell
