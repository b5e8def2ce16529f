#pragma once

#include "config/settings.hpp"
#include "mask/masker.hpp"
#include "setup/options.hpp"

namespace zero::setup {

/// Joins the flags to the config, holds both to the policy, and finds the secrets, which are masked from then
/// on. An `impersonal` run gets from the config only what restricts it.
grant::Grants resolve_grants(const GrantOptions& given, const config::Settings& settings,
                             const os::Environment& environment, mask::Masker& masker, bool impersonal);

/// Throws what resolve_grants() would for a rule that is malformed or beyond the policy, but looks for no
/// secret.
void check_grants(const GrantOptions& given, const config::Settings& settings);
/// Throws for the first fault in the policy's own lists.
void check_policy(const config::Settings& settings);

/// Tells `grants` where no granted program may lie, and warns of each rule that is left without one.
/// `may_write` is false for a run that can change no file; any other is held to the policy's writeRoots.
grant::Grants in_workspace(grant::Grants grants, workspace::Workspace& workspace, bool may_write,
                           const config::Settings& settings, const config::Warn& warn);

}  // namespace zero::setup
