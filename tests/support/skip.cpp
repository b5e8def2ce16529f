#include "support/skip.hpp"

#include <unistd.h>
#include <catch2/catch.hpp>

#include <cstdlib>

#include "base/text.hpp"
#include "support/paths.hpp"

namespace zero::test {

bool can_test(bool available, std::string_view what) {
  if (available) return true;
  INFO("in CI no test may be skipped, and this one needs " << what);
  REQUIRE(std::getenv("CI") == nullptr);
  skipped().insert(concat(Catch::getResultCapture().getCurrentTestName(), ": needs ", what));
  return false;
}

bool have_program(const std::string& name) {
  const auto holds_it = [&](const std::string& directory) {
    return access(concat(directory, "/", name).c_str(), X_OK) == 0;
  };
  return can_test(std::ranges::any_of(split(system_path, ":"), holds_it), name);
}

std::set<std::string>& skipped() {
  static std::set<std::string> reasons;
  return reasons;
}

}  // namespace zero::test
