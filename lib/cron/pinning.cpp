#include "cron/pinning.hpp"

#include "child/exec.hpp"
#include "config/policy.hpp"
#include "credential/inventory.hpp"
#include "cron/job_environment.hpp"
#include "cron/slash_command.hpp"
#include "model/selection.hpp"
#include "session/store.hpp"
#include "setup/grants.hpp"

namespace zero::cron {
namespace {

model::Selection select_for(const Spec& spec, const setup::Setup& setup) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  return model::select(setup.settings, setup.environment,
                       {unless_empty(spec.provider), unless_empty(spec.model), setup.trust.allows("config")});
}

/// Nothing if the job could not start there.
std::optional<model::Selection> select_under_cron(const Spec& spec, const setup::Setup& here) {
  const os::Environment environment = as_under_cron(here.environment);
  try {
    return select_for(
        spec, setup::Setup(here.directory, false, environment, here.masker, [](const std::string&) {}));
  } catch (const Error&) {
    return std::nullopt;
  }
}

void warn_of_what_cron_lacks(const Spec& spec, const model::Selection& here, const setup::Setup& setup) {
  const std::optional<model::Selection> there = select_under_cron(spec, setup);
  if (here.key && !(there && there->key)) {
    setup.warn(concat("cron won't find the key in ", here.key->source,
                      ", which exists only in this shell; store it with: zero credential set ",
                      here.provider.name));
  } else if (!there || there->provider.base_url.origin() != here.provider.base_url.origin()) {
    setup.warn(concat("cron won't find the provider ", here.provider.name, " at ",
                      here.provider.base_url.origin(), ", which only this shell names; put it in ",
                      setup.directories.config / "config.json", ", or set it in the crontab"));
  } else if (there->model.id != here.model.id) {
    setup.warn(concat("under cron the model is ", there->model.id, ", not ", here.model.id,
                      "; to keep this one, pass --model"));
  } else if (here.key && here.key->source != there->key->source) {
    setup.warn(concat("under cron the key comes from ", there->key->source, ", not from ", here.key->source));
  }
}

void pin_provider(Spec& spec, const setup::Options& options, const setup::Setup& setup) {
  std::optional<model::Selection> here;
  try {
    here = select_for(spec, setup);
  } catch (const Error& error) {
    if (error.exit() != Exit::setup) throw;
    return setup.warn(concat("the job can't run yet: ", error.what()));
  }
  for (const std::string& note : here->notes) setup.warn(note);
  if ((options.caps.cost || spec.budget_daily) && !here->model.price) {
    throw Error(Exit::usage, config::lack_of_price("a budget in dollars", here->model.id, setup.settings));
  }
  spec.provider = here->provider.name;
  warn_of_what_cron_lacks(spec, *here, setup);
}

/// Only a run checks the directories, tools and files that flags name, so this makes a harmless one.
void try_flags(const Spec& spec, const setup::Options& options, const setup::Setup& setup) {
  if (spec.exec_flags.empty()) return;
  const auto try_file = [&](std::string_view flag, const std::optional<Path>& file) {
    if (file) setup::read_option_file(flag, setup.directory / *file, 64 * MiB);
  };
  try_file("--output-schema", options.output_schema);
  if (options.replay && !session::is_valid_id(*options.replay)) try_file("--replay", *options.replay);
  for (const Path& image : options.input.images) try_file("--image", image);
  const child::Flags flags = child::Flags(spec.exec_flags).add_switch("list-tools").set("timeout", "1m");
  const child::RunSummary summary = child::Exec({flags, setup.environment, setup.directory}).wait();
  if (summary.exit == Exit::usage) throw Error(Exit::usage, summary.reason);
}

}  // namespace

void pin(Spec& spec, const setup::Options& options, const os::Environment& environment,
         const config::Warn& warn) {
  spec.check();
  spec.expression().require_possible();
  spec.zone = (spec.zone.empty() ? Zone::here(environment) : Zone(spec.zone)).name();
  if (spec.path.empty()) spec.path = environment.get("PATH");

  mask::Masker masker;
  try {
    const setup::Setup setup(spec.directory.empty() ? "." : spec.directory, options.trust_project,
                             environment, masker,
                             [&](const std::string& message) { warn(masker.mask(message)); });
    spec.directory = setup.directory;
    config::require_permitted(setup.settings, spec.level, options.unsafe);
    setup::check_grants(options.grants, setup.settings);
    if (!spec.level) spec.level = config::default_level(setup.settings, options.unsafe);
    spec.check();
    try_flags(spec, options, setup);
    Spec expanded = with_command_expanded(spec, environment, setup.warn);
    if (!options.replay) pin_provider(expanded, options, setup);
    spec.provider = expanded.provider;
    Strings needed = options.passed_variables;
    for (const std::string& secret : options.grants.secrets) needed.emplace_back(cut(secret, '@').first);
    for (const std::string& name : needed) {
      if (credential::find_secret(name, as_under_cron(environment)).empty())
        warn(concat("cron won't find ", name,
                    " unless the crontab sets it; store it with: zero credential set ", name));
    }
    if (setup.directories.data != config::Directories(as_under_cron(environment)).data)
      warn("cron won't find this job unless XDG_DATA_HOME is set in the crontab too");
  } catch (const Error& error) {
    throw Error(error.exit(), masker.mask(error.what()));
  }
}

}  // namespace zero::cron
