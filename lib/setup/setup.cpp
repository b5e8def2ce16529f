#include "setup/setup.hpp"

#include "config/load.hpp"
#include "credential/variables.hpp"
#include "setup/known_secrets.hpp"
#include "workspace/resolve.hpp"

namespace zero::setup {

Setup::Setup(const Path& workspace, bool trust_project, const os::Environment& given_environment,
             mask::Masker& given_masker, config::Warn given_warn)
    : environment(given_environment),
      masker(given_masker),
      warn(std::move(given_warn)),
      directory(workspace::existing_directory(workspace)),
      directories(environment),
      trust(directory, environment, trust_project) {
  learn_environment(masker, environment);  // first, since a failing ZERO_PROVIDER_COMMAND may print any of it
  settings = config::load(directory, environment, warn);
  learn_configured_secrets(masker, settings, environment, warn);
}

os::Environment Setup::environment_for_user_commands() const {
  return credential::without_keys(environment, settings);
}

}  // namespace zero::setup
