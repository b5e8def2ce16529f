#pragma once

#include "config/settings.hpp"
#include "grant/grants.hpp"
#include "mask/masker.hpp"
#include "os/environment.hpp"
#include "sandbox/environment.hpp"
#include "workspace/bounds.hpp"

namespace zero::setup {

struct Plan;
struct Setup;

void learn_environment(mask::Masker& masker, const os::Environment& environment);
/// Adds the stored credentials, and the secrets of providers and MCP servers.
void learn_configured_secrets(mask::Masker& masker, const config::Settings& settings,
                              const os::Environment& environment, const config::Warn& warn);
/// For a command that masks text and runs no tool: adds the secret files of these directories to its masker.
void learn_secret_files(const Setup& setup, workspace::Bounds bounds);

/// Adds the secrets that the user's config names, and unless the run is `impersonal` its exceptions too.
void add_configured_secrets(workspace::Bounds& bounds, const config::Settings& settings,
                            const os::Environment& environment, bool impersonal);
/// The plan's, with all that the config adds.
workspace::Bounds bounds_of(const Plan& plan, const Setup& setup);
/// The variables for commands, given the patterns of --env. One that is not set may be stored.
sandbox::CommandEnvironment variables_for_commands(Strings patterns, const config::Settings& settings,
                                                   const os::Environment& environment, mask::Masker& masker,
                                                   const grant::Grants& grants);

}  // namespace zero::setup
