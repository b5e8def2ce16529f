#pragma once

#include <memory>

#include "config/catalog.hpp"
#include "model/selection.hpp"
#include "protocol/model.hpp"
#include "setup/plan.hpp"

namespace zero::run {

/// The model that a run talks to, and what is known of it.
struct ChosenModel {
  std::unique_ptr<Model> model;
  std::string provider;
  std::string name;  ///< as the user gave it, which may be an alias
  config::ModelInfo info;
  std::string unpriced;  ///< one that may serve the run and has no price, if there is such a model
};

/// Chooses without fetching a key or connecting.
model::Selection select_model(const setup::Plan& plan, const setup::Setup& setup);
/// `on_switch` receives each model that takes over.
ChosenModel choose_model(const setup::Plan& plan, const setup::Setup& setup,
                         std::function<void(const config::ModelInfo&)> on_switch);
/// A model that plays only the turns in `script`.
ChosenModel replay_of(std::string_view script, const std::string& name);

}  // namespace zero::run
