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

/// Whether it is "sonnet" or the like, as files for Claude Code have, and not a name from the config.
bool is_family_name(const Settings& settings, const std::string& name);
/// The newest model of that family if `own` is one of Claude's. With any other, that is the one to use.
std::string model_of_family(const std::string& family, const std::string& own);

}  // namespace zero::config
