#include "model/selection.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "config/models.hpp"

namespace zero::model {
namespace {

using config::Provider;

std::string maker_of(const config::ModelInfo& model) {
  if (!model.provider.empty()) return model.provider;
  if (model.id.starts_with("claude-")) return "anthropic";
  if (model.id.starts_with("gemini-")) return "google";
  // OpenAI doesn't serve its open models.
  return model.id.starts_with("gpt-") && !model.id.starts_with("gpt-oss") ? "openai" : "";
}

/// A server can run a model with less than its full window, so what is set for the provider comes first.
/// The catalog's guess for that kind of server comes after what is known of the model.
int64_t window_of(const config::ModelInfo& model, const Provider& provider,
                  const config::Settings& settings) {
  if (settings.find(config::Section::providers, provider.name, "contextWindow"))
    return provider.context_window;
  if (model.context_window > 0) return model.context_window;
  return provider.context_window > 0 ? provider.context_window : usual_context_window;
}

bool has_needed_key(const Provider& provider, credential::KeyFinder& keys) {
  return !provider.needs_key || keys.find(provider);
}

class Chooser {
 public:
  Chooser(const config::Settings& settings, credential::KeyFinder& keys, const ModelOptions& options)
      : settings_(settings), options_(options), all_(config::providers(settings)) {
    for (const Provider& provider : all_) {
      if (!provider.only_when_named && !lacks_trust(provider) && has_needed_key(provider, keys))
        ready_.push_back(&provider);
    }
  }

  const Provider& choose() {
    if (options_.provider) return config::find_provider(all_, *options_.provider, Exit::usage, "--provider");
    if (const Provider* active = active_provider()) return *active;
    if (ready_.empty()) throw_since_none_is_ready();
    const Provider* maker = maker_of_wished_model();
    if (!maker) {
      note_the_choice();
    } else if (ready_.front()->configured && !maker->configured) {
      // The key may be set for another purpose, and be billed to someone else.
      notes.push_back(concat("using ", maker->name, " for ", *options_.model, ", not ", ready_.front()->name,
                             "; choose with --provider or ZERO_PROVIDER"));
    }
    return maker ? *maker : *ready_.front();
  }

  Strings notes;

 private:
  /// A server that the project names would get the prompts and drive the tools.
  bool lacks_trust(const Provider& provider) const {
    return provider.address_is_projects && !options_.trusts_project;
  }

  [[noreturn]] void throw_since_none_is_ready() const {
    for (const Provider& provider : all_) {
      if (lacks_trust(provider))
        throw Error(Exit::setup, "no provider is set up but " + objection_to(provider));
    }
    throw NoProvider(
        "no provider is set up; set OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or another key "
        "that `zero providers` lists, or OPENAI_BASE_URL and OPENAI_MODEL for a local server");
  }

  const Provider* active_provider() {
    for (auto setting = settings_.all().rbegin(); setting != settings_.all().rend(); ++setting) {
      if (setting->key != "activeProvider") continue;
      const Provider& provider =
          config::find_provider(all_, std::get<std::string>(setting->value), Exit::setup, setting->source);
      const std::string objection = setting->layer == config::Layer::project ? objection_to(provider) : "";
      if (objection.empty()) return &provider;
      notes.push_back(concat(setting->source, ": not using ", objection));
    }
    return nullptr;
  }

  /// Why a project may not choose it; empty if it may.
  std::string objection_to(const Provider& provider) const {
    const std::string way_out = "; to use it, pass --provider " + provider.name;
    if (provider.key_is_for_another_server)
      return concat(provider.name, ", since its key is set up for another server", way_out);
    if (!lacks_trust(provider)) return "";
    return concat("the project's own server ", provider.base_url.origin(), way_out, " or run zero trust");
  }

  const Provider* maker_of_wished_model() const {
    if (!options_.model) return nullptr;
    const std::string maker = maker_of(config::find_model(settings_, *options_.model));
    const auto found = std::ranges::find_if(ready_, [&](const Provider* provider) {
      return provider->model == *options_.model || provider->name == maker ||
             (!maker.empty() && provider->catalog_id == maker);
    });
    return found == ready_.end() ? nullptr : *found;
  }

  /// A user who configured exactly one provider has chosen it, whatever other keys are set.
  void note_the_choice() {
    Strings others;
    for (const Provider* provider : ready_) {
      if (provider != ready_.front() && provider->configured == ready_.front()->configured)
        others.push_back(provider->name);
    }
    if (others.empty()) return;
    notes.push_back(concat("using ", ready_.front()->name, " (also ready: ", join(others, ", "),
                           "); choose with --provider or ZERO_PROVIDER"));
  }

  const config::Settings& settings_;
  const ModelOptions& options_;
  std::vector<Provider> all_;
  std::vector<const Provider*> ready_;
};

}  // namespace

bool is_ready(const Provider& provider, const os::Environment& environment) {
  credential::KeyFinder keys(environment);
  return has_needed_key(provider, keys);
}

Selection select(const config::Settings& settings, const os::Environment& environment,
                 const ModelOptions& options) {
  credential::KeyFinder keys(environment);
  Chooser chooser(settings, keys, options);
  Provider provider = chooser.choose();
  if (!has_needed_key(provider, keys)) {
    throw Error(Exit::setup, concat("the provider ", provider.name, " has no key; set ",
                                    provider.key_sources.front().name));
  }
  provider.model = options.model.value_or(provider.model);
  if (provider.model.empty()) {
    throw Error(Exit::setup,
                concat("the provider ", provider.name, " has no default model; name one with -m"));
  }
  config::ModelInfo model = config::find_model(settings, provider.model);
  model.context_window = window_of(model, provider, settings);
  return {provider, keys.find(provider), model, chooser.notes};
}

}  // namespace zero::model
