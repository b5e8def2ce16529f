#include "model/selection.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "config/cloud.hpp"
#include "config/model_names.hpp"
#include "config/models.hpp"
#include "config/policy.hpp"
#include "credential/cloud.hpp"

namespace zero::model {
namespace {

using config::Provider;

/// Other hosts have no such tier, or one that costs as much. A server that we don't know says what it has
/// served.
bool may_have_flex(const config::ModelInfo& model, const Provider& provider) {
  if (config::maker_of(model.id).empty())
    return provider.format != config::WireFormat::messages &&
           (provider.based_on.empty() || is_one_of(provider.based_on, "openai google"));
  return model.has_flex;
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
      if (!provider.only_when_named && !lacks_trust(provider) &&
          config::policy_allows_provider(settings, provider.name) && has_needed_key(provider, keys))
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
    if (const auto allowed = settings_.get<Strings>("policy.providers"))
      throw NoProvider(
          concat("no provider is set up of those that ", config::system_file,
                 " allows, each at the address that is built in or that it gives: ", join(*allowed, ", ")));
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
    if (provider.cloud != config::Cloud::none && !provider.uses_cloud_identity && !options_.trusts_project)
      return concat(provider.name, ", which would use this host's cloud identity", way_out,
                    " or run zero trust");
    if (!lacks_trust(provider)) return "";
    return concat("the project's own server ", provider.base_url.origin(), way_out, " or run zero trust");
  }

  const Provider* maker_of_wished_model() const {
    if (!options_.model) return nullptr;
    // A router's or a cloud's id for a model is not one that its maker takes.
    const std::string id = config::find_model(settings_, *options_.model).id;
    const std::string maker(contains(id, "/")            ? "openrouter"
                            : contains(id, "anthropic.") ? "bedrock"
                                                         : config::maker_of(id));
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

Provider routed(Provider provider, const config::Settings& settings, const os::Environment& environment,
                const std::string& model) {
  if (provider.cloud == config::Cloud::none) return provider;
  if (provider.cloud == config::Cloud::aws &&
      !settings.find(config::Section::providers, provider.name, "region"))
    provider.region = credential::aws_profile_region(environment);
  config::require_address(provider, settings);
  config::route_to_model(provider, settings, model);
  provider.uses_cloud_identity = true;
  return provider;
}

Selection select(const config::Settings& settings, const os::Environment& environment,
                 const ModelOptions& options) {
  credential::KeyFinder keys(environment);
  Chooser chooser(settings, keys, options);
  Provider provider = chooser.choose();
  if (!config::policy_allows_provider(settings, provider.name))
    throw config::beyond_policy(concat("the provider ", provider.name, ", at its present address,"),
                                "providers");
  provider.model = options.model.value_or(provider.model);
  config::ModelInfo model = config::find_model(settings, provider.model, provider);
  provider = routed(std::move(provider), settings, environment, model.id);
  if (!has_needed_key(provider, keys))
    throw Error(Exit::setup, concat("the provider ", provider.name, " has no key; ", provider.key_advice()));
  if (provider.model.empty()) {
    throw Error(Exit::setup,
                concat("the provider ", provider.name, " has no default model; name one with -m"));
  }
  model.context_window = window_of(model, provider, settings);
  model.has_flex = may_have_flex(model, provider);
  return {provider, keys.find(provider), model, chooser.notes};
}

Selection select_beside(const Selection& first, std::string_view option, const std::string& name,
                        const config::Settings& settings, const os::Environment& environment,
                        bool trusts_project) {
  const std::vector<Provider> all = config::providers(settings);
  const auto [head, rest] = cut(name, '/');
  const auto named = std::ranges::find(all, head == "gemini" ? "google" : head, &Provider::name);
  ModelOptions options{first.provider.name, name, trusts_project};
  if (named != all.end()) {
    options = {named->name, rest.empty() ? std::nullopt : std::optional(std::string(rest)), trusts_project};
  } else if (const std::string_view maker = config::maker_of(config::find_model(settings, name).id);
             !maker.empty() && !first.provider.catalog_id.empty() &&
             first.provider.catalog_id == config::maker_of(first.model.id) &&
             maker != first.provider.catalog_id) {
    options.provider = maker;  // one maker doesn't serve another's models
  }
  try {
    if (name.empty()) throw Error(Exit::usage, "it needs a model");
    // The user's config must not come to mean a server that a project has named.
    if (named != all.end() && named->address_is_projects && !trusts_project &&
        named->name != first.provider.name)
      throw Error(Exit::setup, "its address is the project's; see zero trust");
    return select(settings, environment, options);
  } catch (const Error& error) {
    throw Error(error.exit(), concat(option, " ", name, ": ", error.what()));
  }
}

}  // namespace zero::model
