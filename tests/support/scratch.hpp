#pragma once

#include <string>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "os/temp_directory.hpp"

namespace zero::test {

struct Result {
  int status;
  std::string out;
  std::string err;
};

/// A command that outlasts a generous deadline fails the test.
Result run_to_end(const os::Program& to_run, std::string_view input = "");

/// A world for one test: an empty home, an empty workspace, and an environment built from nothing.
class Scratch {
  os::TempDirectory directory_{os::Environment()};

 public:
  Scratch();

  const Path root = directory_.path();
  const Path home = root / "home";
  const Path work = root / "work";
  const Path tmp = root / "tmp";
  /// HOME, TMPDIR, and a PATH in which `zero` is the built binary.
  os::Environment environment;

  // Relative paths start in the workspace.
  void write(const Path& path, std::string_view content) const;
  std::string read(const Path& path) const;
  bool exists(const Path& path) const;

  os::Program command(Strings arguments) const { return {std::move(arguments), environment, work}; }
  /// Runs a program in the workspace. One that outlasts a generous deadline fails the test.
  Result run(Strings arguments, std::string_view input = "") const;
  Result zero(Strings arguments, std::string_view input = "") const;
  /// Runs a bash script, with pipefail.
  Result shell(const std::string& script) const;
};

}  // namespace zero::test
