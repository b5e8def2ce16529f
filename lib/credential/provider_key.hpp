#pragma once

#include <optional>
#include <string>

#include "config/provider.hpp"
#include "mask/masker.hpp"
#include "os/environment.hpp"

// The one place that reads a credential.
namespace zero::credential {

struct Key {
  std::string value;
  std::string source;  ///< safe to show
};

/// From the first of the provider's sources that has one.
std::optional<Key> find_key(const config::Provider& provider, const os::Environment& environment);

/// `environment` less every variable that holds a key of ours, or leads to one.
os::Environment without_keys(os::Environment environment, const config::Settings& settings);

/// Registers every credential that the settings hold or name, also those that another one shadows.
void register_all(const config::Settings& settings, const os::Environment& environment, mask::Masker& masker);

}  // namespace zero::credential
