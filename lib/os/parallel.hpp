#pragma once

#include <cstddef>
#include <functional>

namespace zero::os {

/// Calls `work` once for each index below `count`, in no order, and returns when all calls have. A large
/// count is spread over a few threads, so `work` must not throw or wait, and calls must not share what they
/// write.
void parallel_for(size_t count, const std::function<void(size_t)>& work);
/// The same for work that has something to set up: each call gets the indexes from `first` up to `end`.
void parallel_for_chunks(size_t count, const std::function<void(size_t first, size_t end)>& work);

}  // namespace zero::os
