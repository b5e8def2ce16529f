#include "run/model_setup.hpp"

#include "config/models.hpp"
#include "model/http_model.hpp"
#include "model/replay_model.hpp"
#include "usage/shared_budget_model.hpp"

namespace zero::run {
namespace {

constexpr int64_t default_max_retries = 5;
constexpr size_t max_replay_size = 64 * MiB;

Duration timeout_from(const os::Environment& environment, std::string_view variable, Duration otherwise) {
  const std::string text = environment.get(variable);
  if (text.empty()) return otherwise;
  const std::optional<Duration> timeout = text == "off" ? 0ms : parse_duration(text);
  if (!timeout) throw Error(Exit::setup, concat(variable, " must be a duration such as 90s or 5m, or off"));
  return *timeout;
}

model::CallOptions call_options(const setup::Plan& plan, const config::Settings& settings,
                                const os::Environment& environment) {
  const net::Timeouts usual;
  return {
      plan.effort ? plan.effort : parse_effort(settings.get<std::string>("reasoningEffort").value_or("")),
      plan.options.max_retries.value_or(settings.get<int64_t>("maxRetries").value_or(default_max_retries)),
      {timeout_from(environment, "ZERO_CONNECT_TIMEOUT", usual.connect),
       timeout_from(environment, "ZERO_STREAM_IDLE_TIMEOUT", usual.idle)}};
}

std::unique_ptr<Model> connect_to(const model::Selection& selection, const setup::Plan& plan,
                                  const setup::Setup& setup) {
  model::CallOptions calls = call_options(plan, setup.settings, setup.environment);
  const std::optional<usage::SharedBudget> shared = usage::SharedBudget::named_in(setup.environment);
  if (shared) calls.on_rate_limit = [shared](Duration wait) { shared->hold_back(wait); };
  auto model = std::make_unique<model::HttpModel>(selection, calls, setup.environment, setup.masker);
  if (!shared) return model;
  return std::make_unique<usage::SharedBudgetModel>(std::move(model), selection.model.price, *shared);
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
                       {usual.name, config::model_of_family(*plan.model, usual.model)});
}

ChosenModel choose_model(const setup::Plan& plan, const setup::Setup& setup) {
  if (plan.options.replay)
    return replay_of(
        setup::read_option_file("--replay", setup.directory / *plan.options.replay, max_replay_size),
        *plan.options.replay);
  model::Selection selection = select_model(plan, setup);
  for (const std::string& note : selection.notes) setup.warn(note);
  selection.key = credential::fetch_key(selection.provider, setup.environment, setup.masker);
  if (plan.options.caps.cost && !selection.model.price) {
    throw Error(Exit::usage,
                concat("--max-cost needs a price, and that of ", selection.model.id,
                       " is unknown; give it one under \"models\" in the config, or use --max-tokens"));
  }
  return {connect_to(selection, plan, setup), selection.provider.name, selection.provider.model,
          selection.model};
}

}  // namespace zero::run
