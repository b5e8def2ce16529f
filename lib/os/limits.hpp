#pragma once

#include <sys/resource.h>

namespace zero::os {

/// Lets this process hold as many descriptors as its hard limit allows.
inline void raise_open_file_limit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace zero::os
