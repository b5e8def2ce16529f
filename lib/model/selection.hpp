#pragma once

#include <optional>
#include <string>

#include "base/error.hpp"
#include "config/provider.hpp"
#include "credential/provider_key.hpp"

namespace zero::model {

/// Assumed for a model that neither the catalog nor the config knows.
constexpr int64_t usual_context_window = 128'000;

/// What select() throws when there is nothing to choose from.
class NoProvider : public Error {
 public:
  explicit NoProvider(const std::string& message) : Error(Exit::setup, message) {}
};

/// What the command line asked for.
struct ModelOptions {
  std::optional<std::string> provider;
  std::optional<std::string> model;
  bool trusts_project = false;
};

/// The server and the model that a run talks to.
struct Selection {
  config::Provider provider;
  std::optional<credential::ProviderKey> key;
  config::ModelInfo model;  ///< its window is never 0
  Strings notes;            ///< what the user should know about how it was chosen
};

/// In order: the provider that was named; the maker of the model that was named; the first that is ready,
/// configured ones before the catalog's. Throws an Error that says what to set.
Selection select(const config::Settings& settings, const os::Environment& environment,
                 const ModelOptions& options);

/// What "[PROVIDER/]MODEL" in `option` stands for, in a run that has chosen `first`.
Selection select_beside(const Selection& first, std::string_view option, const std::string& name,
                        const config::Settings& settings, const os::Environment& environment,
                        bool trusts_project);

/// The provider as it serves this model: a cloud has an address and a format for each maker.
config::Provider routed(config::Provider provider, const config::Settings& settings,
                        const os::Environment& environment, const std::string& model);

/// Whether it has the key that it needs, or needs none.
bool is_ready(const config::Provider& provider, const os::Environment& environment);

}  // namespace zero::model
