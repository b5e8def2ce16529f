#pragma once

#include <linux/seccomp.h>

#include <vector>

#include "sandbox/layout.hpp"

// Landlock doesn't cover modes, owners, times and extended attributes, and a filter can't read a path. So
// where no read-only mount stops them, those calls are made by the supervisor, on a file that it has opened
// and judged itself: the caller has nothing left to swap.
namespace zero::sandbox {

std::vector<int> metadata_calls();
/// Does what one of those calls asks, if its file is in a writable place. A SystemError holds the call's
/// errno.
void change_metadata(const seccomp_notif& request, const Places& places);

}  // namespace zero::sandbox
