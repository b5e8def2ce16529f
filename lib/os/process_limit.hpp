#pragma once

#include <cstddef>

namespace zero::os {

/// About how many more processes this one could start, by `ulimit -u` and by its control groups.
size_t room_for_processes();

}  // namespace zero::os
