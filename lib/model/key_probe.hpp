#pragma once

#include "credential/provider_key.hpp"
#include "credential/verdict.hpp"

namespace zero::model {

/// Asks for the provider's list of models, which costs nothing and changes nothing.
credential::KeyVerdict probe_key(const config::Provider& provider,
                                 const std::optional<credential::ProviderKey>& key,
                                 const os::Environment& environment);

}  // namespace zero::model
