#pragma once

#include <string>
#include <vector>

#include "config/provider.hpp"

namespace zero::config {

/// The models of these providers of the catalog, with the user's changes and additions.
std::vector<ModelInfo> models(const Settings& settings, const Strings& providers);

/// By id or alias, with the id that `provider` takes. A dated snapshot, and a model that a cloud or a router
/// passes on, get their maker's figures unless they have their own. Of an unknown model only the id is known.
ModelInfo find_model(const Settings& settings, const std::string& name, const Provider& provider = {});

/// Whether it is "sonnet" or the like, and not a name from the config.
bool is_family_name(const Settings& settings, const std::string& name);
/// The newest model of that family if `own` is one of Claude's. With any other, that is the one to use.
std::string model_of_family(const Settings& settings, const std::string& family, const std::string& own);

}  // namespace zero::config
