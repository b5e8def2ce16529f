#pragma once

#include <vector>

#include "config/settings.hpp"
#include "credential/source.hpp"

// Reads all credentials, used or not, so that they can be masked and hidden.
namespace zero::credential {

/// Every source of every credential, the gateway's too, but for settings and the providers' commands.
Resolution read_all(const config::Settings& settings, const os::Environment& environment, Commands commands);
/// Registers every credential that can be had without running a command, also those that another shadows.
/// It warns if the stored keys can't be read.
void register_all(const config::Settings& settings, const os::Environment& environment, mask::Masker& masker,
                  const config::Warn& warn);
/// The files and directories that hold them, which an agent must not reach.
std::vector<Path> secret_paths(const config::Settings& settings, const os::Environment& environment);

/// The value of a variable; or else what systemd, or `zero credential set`, keeps under its name. Empty if
/// none.
std::string find_secret(const std::string& name, os::Environment environment);

}  // namespace zero::credential
