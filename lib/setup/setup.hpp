#pragma once

#include "config/directories.hpp"
#include "config/settings.hpp"
#include "config/trust.hpp"
#include "mask/masker.hpp"

namespace zero::setup {

/// What every command that works in a workspace starts from: its config and its trust, with each credential
/// that they or the environment hold registered in `masker`.
struct Setup {
  Setup(const Path& workspace, bool trust_project, const os::Environment& given_environment,
        mask::Masker& given_masker, config::Warn given_warn);

  /// For what the user configured to run outside the sandbox, such as hooks: all but our keys.
  os::Environment environment_for_user_commands() const;

  const os::Environment& environment;
  mask::Masker& masker;
  config::Warn warn;
  Path directory;  ///< the workspace's, canonical
  config::Directories directories;
  config::Settings settings;
  config::ProjectTrust trust;
};

}  // namespace zero::setup
