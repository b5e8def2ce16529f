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
  return model.id.starts_with("gpt-") ? "openai" : "";
}

class Chooser {
 public:
  Chooser(const config::Settings& settings, const os::Environment& environment, const Wishes& wishes)
      : settings_(settings), wishes_(wishes), all_(config::providers(settings)) {
    for (const Provider& provider : all_) {
      if (!provider.only_when_named && is_ready(provider, environment)) ready_.push_back(&provider);
    }
    // A server that the project names would get the prompts and drive the tools. It is used unasked only
    // if the user trusts the project or has no other.
    const auto is_projects = [](const Provider* provider) { return provider->address_is_projects; };
    shuns_project_ = !wishes.trusts_project && !std::ranges::all_of(ready_, is_projects);
    if (shuns_project_) std::erase_if(ready_, is_projects);
  }

  const Provider& choose() {
    if (wishes_.provider) return named(*wishes_.provider, Exit::usage, "--provider");
    if (const Provider* active = active_provider()) return *active;
    if (ready_.empty()) {
      throw Error(
          Exit::setup,
          "no provider is set up; set OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or another key "
          "that `zero providers` lists, or OPENAI_BASE_URL and OPENAI_MODEL for a local server");
    }
    if (const Provider* maker = maker_of_wished_model()) return *maker;
    note_the_choice();
    return *ready_.front();
  }

  Strings notes;

 private:
  const Provider& named(const std::string& name, Exit exit, std::string_view source) const {
    const auto found =
        std::ranges::find(all_, name == "gemini" && !has(name) ? "google" : name, &Provider::name);
    if (found != all_.end()) return *found;
    Strings names;
    for (const Provider& provider : all_) names.push_back(provider.name);
    const std::string hint = spelling_hint(name, names);
    throw Error(exit, concat(source, " names the unknown provider '", name, "'",
                             hint.empty() ? "; see zero providers" : hint));
  }

  bool has(const std::string& name) const {
    return std::ranges::find(all_, name, &Provider::name) != all_.end();
  }

  const Provider* active_provider() {
    for (auto setting = settings_.all().rbegin(); setting != settings_.all().rend(); ++setting) {
      if (setting->key != "activeProvider") continue;
      const Provider& provider = named(std::get<std::string>(setting->value), Exit::setup, setting->source);
      if (setting->layer != config::Layer::project || !provider.address_is_projects || !shuns_project_)
        return &provider;
      notes.push_back(concat(setting->source, ": not using the project's own server ",
                             provider.base_url.origin(), "; to use it, pass --provider ", provider.name,
                             " or run zero trust"));
    }
    return nullptr;
  }

  const Provider* maker_of_wished_model() const {
    if (!wishes_.model) return nullptr;
    const std::string maker = maker_of(config::find_model(settings_, *wishes_.model));
    const auto found = std::ranges::find_if(ready_, [&](const Provider* provider) {
      return provider->model == *wishes_.model || provider->name == maker ||
             (!maker.empty() && provider->catalog_id == maker);
    });
    return found == ready_.end() ? nullptr : *found;
  }

  /// A user who configured one provider has chosen, whatever other keys lie around.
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
  const Wishes& wishes_;
  std::vector<Provider> all_;
  std::vector<const Provider*> ready_;
  bool shuns_project_;
};

}  // namespace

bool is_ready(const Provider& provider, const os::Environment& environment) {
  return !provider.needs_key || credential::find_key(provider, environment);
}

Selection select(const config::Settings& settings, const os::Environment& environment, const Wishes& wishes) {
  Chooser chooser(settings, environment, wishes);
  Provider provider = chooser.choose();
  if (!is_ready(provider, environment)) {
    throw Error(Exit::setup, concat("the provider ", provider.name, " has no key; set ",
                                    provider.key_sources.front().name));
  }
  provider.model = wishes.model.value_or(provider.model);
  if (provider.model.empty()) {
    throw Error(Exit::setup,
                concat("the provider ", provider.name, " has no default model; name one with -m"));
  }
  config::ModelInfo model = config::find_model(settings, provider.model);
  // A server can run a model with less than its full window, so a provider's own setting comes first.
  if (provider.context_window > 0) model.context_window = provider.context_window;
  if (model.context_window == 0) model.context_window = usual_context_window;
  return {provider, credential::find_key(provider, environment), model, chooser.notes};
}

}  // namespace zero::model
