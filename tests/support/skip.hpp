#pragma once

#include <set>
#include <string>
#include <string_view>

namespace zero::test {

/// Returns `available`. When it is false, the test is listed as skipped for want of `what`, or fails in CI.
bool can_test(bool available, std::string_view what);
/// can_test for a program in the system's directories.
bool have_program(const std::string& name);
std::set<std::string>& skipped();

}  // namespace zero::test
