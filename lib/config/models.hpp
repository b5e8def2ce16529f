#pragma once

#include <string>
#include <vector>

#include "config/catalog.hpp"
#include "config/settings.hpp"

namespace zero::config {

/// The catalog's models, with the user's changes and additions.
std::vector<ModelInfo> models(const Settings& settings);

/// By id or alias. A dated snapshot gets its family's figures; of an unknown model only the id is known.
ModelInfo find_model(const Settings& settings, const std::string& name);

}  // namespace zero::config
