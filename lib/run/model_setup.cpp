#include "run/model_setup.hpp"

#include "config/model_names.hpp"
#include "config/models.hpp"
#include "config/policy.hpp"
#include "model/http_model.hpp"
#include "model/model_chain.hpp"
#include "model/replay_model.hpp"
#include "usage/shared_budget_model.hpp"

namespace zero::run {
namespace {

constexpr int64_t default_max_retries = 5;
constexpr int64_t default_retries_before_fallback = 2;
constexpr Duration flex_timeout = 15min;
constexpr size_t max_replay_size = 64 * MiB;

Duration timeout_from(const os::Environment& environment, std::string_view variable, Duration otherwise) {
  const std::string text = environment.get(variable);
  if (text.empty()) return otherwise;
  const std::optional<Duration> timeout = text == "off" ? 0ms : parse_duration(text);
  if (!timeout) throw Error(Exit::setup, concat(variable, " must be a duration such as 90s or 5m, or off"));
  return *timeout;
}

model::CallOptions call_options(const setup::Plan& plan, const setup::Setup& setup,
                                const config::ModelInfo& model) {
  const net::Timeouts usual;
  const bool is_flex = plan.is_flex && model.has_flex;
  const std::optional<int64_t> retries =
      plan.options.max_retries ? plan.options.max_retries : setup.settings.get<int64_t>("maxRetries");
  return {.effort = plan.effort
                        ? plan.effort
                        : parse_effort(setup.settings.get<std::string>("reasoningEffort").value_or("")),
          .max_retries = retries.value_or(default_max_retries),
          .timeouts = {timeout_from(setup.environment, "ZERO_CONNECT_TIMEOUT", usual.connect),
                       timeout_from(setup.environment, "ZERO_STREAM_IDLE_TIMEOUT",
                                    is_flex ? flex_timeout : usual.idle)},
          .is_flex = is_flex,
          .max_retries_before_fallback = retries.value_or(default_retries_before_fallback)};
}

std::unique_ptr<Model> connect_to(const setup::Plan& plan, const setup::Setup& setup,
                                  const model::Selection& selection, std::function<bool()> has_fallback) {
  model::CallOptions calls = call_options(plan, setup, selection.model);
  calls.has_fallback = std::move(has_fallback);
  if (net::Connections* kept = plan.options.shared.connections)
    calls.connection = kept->named(selection.provider.name);
  const std::optional<usage::SharedBudget> shared = usage::SharedBudget::named_in(setup.environment);
  if (shared) calls.on_rate_limit = [shared](Duration wait) { shared->hold_back(wait); };
  auto model = std::make_unique<model::HttpModel>(selection, calls, setup.environment, setup.masker);
  if (!shared) return model;
  return std::make_unique<usage::SharedBudgetModel>(std::move(model), *shared);
}

model::Selection select_with_key(const setup::Plan& plan, const setup::Setup& setup) {
  std::optional<model::Selection> own;
  std::optional<model::Selection>& kept =
      plan.options.shared.selection ? *plan.options.shared.selection : own;
  if (kept) {
    if (kept->key) setup.masker.add_secret(kept->key->value);
    return *kept;
  }
  model::Selection chosen = select_model(plan, setup);
  // A command's key is masked from the start. An issuer is asked with the request, whose retries then cover
  // it.
  if (chosen.key && chosen.key->kind == credential::ProviderKey::Kind::api_key)
    chosen.key = credential::fetch_key(chosen.provider, setup.environment, setup.masker);
  return kept.emplace(std::move(chosen));
}

/// They are chosen now, so that a mistake shows on the first run and not in the first outage.
std::vector<model::Selection> select_all(const model::Selection& first, std::string_view option,
                                         const Strings& names, const setup::Setup& setup) {
  std::vector<model::Selection> all;
  for (const std::string& name : names)
    all.push_back(model::select_beside(first, option, name, setup.settings, setup.environment,
                                       setup.trust.allows("config")));
  return all;
}

/// The maker's stronger models, from the same provider.
Strings usual_escalations(const model::Selection& first, const config::Settings& settings) {
  Strings names;
  for (std::string name = first.model.id; !(name = config::stronger_than(name)).empty();) {
    if (config::is_family_name(settings, name))
      name = config::model_of_family(settings, name, first.model.id);
    names.push_back(concat(first.provider.name, "/", name));
  }
  return names;
}

}  // namespace

ChosenModel replay_of(std::string_view script, const std::string& name) {
  const std::string shown = Path(name).filename();
  return {std::make_unique<model::ReplayModel>(script, name),
          "replay",
          shown,
          {.id = shown, .context_window = model::usual_context_window}};
}

model::Selection select_model(const setup::Plan& plan, const setup::Setup& setup) {
  const auto select = [&](const std::optional<std::string>& model) {
    return model::select(setup.settings, setup.environment,
                         {plan.provider, model, setup.trust.allows("config")});
  };
  if (!plan.model_is_from_file || !config::is_family_name(setup.settings, *plan.model))
    return select(plan.model);
  const config::Provider usual = select(std::nullopt).provider;
  return model::select(setup.settings, setup.environment,
                       {usual.name, config::model_of_family(setup.settings, *plan.model, usual.model)});
}

ChosenModel choose_model(const setup::Plan& plan, const setup::Setup& setup,
                         std::function<void(const config::ModelInfo&)> on_switch) {
  if (plan.options.replay)
    return replay_of(
        setup::read_option_file("--replay", setup.directory / *plan.options.replay, max_replay_size),
        *plan.options.replay);
  const model::Selection first = select_with_key(plan, setup);
  for (const std::string& note : first.notes) setup.warn(note);
  if (plan.options.tier == "flex" && !first.model.has_flex)
    setup.warn(concat(first.model.id, " has no flex tier, so it runs at the standard price"));
  call_options(plan, setup, first.model);  // reports a bad variable before there is a session

  const bool is_usual = plan.escalations.empty() && plan.options.allows_escalation;
  model::ModelChain::Parts chain{
      select_all(first, "--escalate-to",
                 is_usual ? usual_escalations(first, setup.settings) : plan.escalations, setup),
      select_all(first, "--fallback", plan.fallbacks, setup),
      std::bind_front(connect_to, std::cref(plan), std::cref(setup)), std::move(on_switch)};
  chain.ladder.insert(chain.ladder.begin(), first);
  std::string unpriced;
  for (const auto* list : {&chain.ladder, &chain.fallbacks}) {
    for (const model::Selection& one : *list) {
      if (!one.model.price && unpriced.empty()) unpriced = one.model.id;
    }
  }
  if (plan.caps.cost && !unpriced.empty()) {
    throw Error(Exit::usage,
                config::lack_of_price("--max-cost", unpriced, setup.settings) + ", or use --max-tokens");
  }
  return {std::make_unique<model::ModelChain>(std::move(chain)), first.provider.name, first.provider.model,
          first.model, unpriced};
}

}  // namespace zero::run
