#pragma once

#include "support/host.hpp"

namespace zero::test {

constexpr uid_t nobody_id = 65534;

/// Turns process 1 of a new PID namespace into a process of the Host whose files are at `root`.
void enter_host(const Path& root, SetUp set_up);

}  // namespace zero::test
