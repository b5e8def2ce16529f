#pragma once

#include "config/provider.hpp"

namespace zero::config {

/// Sets a cloud's address and format, which depend on its region or resource and on the model's maker. What
/// the settings say of either stays.
void route_to_model(Provider& provider, const Settings& settings, const std::string& model);
/// Throws an Error that says what to set if the settings don't tell where the cloud's requests go.
void require_address(const Provider& provider, const Settings& settings);

}  // namespace zero::config
