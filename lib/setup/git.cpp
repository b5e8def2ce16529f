#include "setup/git.hpp"

namespace zero::setup {

os::Captured run_git(const Strings& arguments, const Path& directory, os::Environment environment,
                     Duration timeout) {
  // A git hook that runs us sets these for its own checkout.
  for (const char* name : {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}) environment.unset(name);
  os::Program command{{"git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"},
                      std::move(environment),
                      directory};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return os::capture(command, "", timeout);
}

}  // namespace zero::setup
