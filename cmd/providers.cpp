#include <nlohmann/json.hpp>

#include "command.hpp"
#include "inspection.hpp"
#include "model/selection.hpp"

namespace zero::cmd {
namespace {

constexpr Option providers_options[]{json_option, cwd_option};

/// Empty if a run would find no provider, in which case the reason goes to stderr.
std::string chosen_provider(const Inspection& inspection, const os::Environment& environment) {
  try {
    const bool trusted = inspection.setup().trust.allows("config");
    const model::Selection selection =
        model::select(inspection.settings(), environment, {.trusts_project = trusted});
    for (const std::string& note : selection.notes) inspection.setup().warn(note);
    return selection.provider.name;
  } catch (const Error& error) {
    inspection.setup().warn(error.what());
    return "";
  }
}

std::string key_status(const config::Provider& provider, const std::optional<credential::ProviderKey>& key) {
  if (key) return "from " + key->source;
  return provider.needs_key ? provider.key_advice() : "none needed";
}

Exit print_providers(const Arguments& arguments, const os::Environment& environment, bool only_chosen) {
  const Inspection inspection(arguments, environment);
  const std::vector<config::Provider> providers = config::providers(inspection.settings());
  const std::string chosen = chosen_provider(inspection, environment);
  Json list = Json::array();
  std::vector<Strings> table{{"", "NAME", "KEY", "MODEL", "FORMAT", "ADDRESS"}};
  for (const config::Provider& provider : providers) {
    if (only_chosen && provider.name != chosen) continue;
    const std::optional<credential::ProviderKey> key = credential::find_key(provider, environment);
    const std::string format(name_of(provider.format));
    list.push_back({{"name", provider.name},
                    {"active", provider.name == chosen},
                    {"ready", model::is_ready(provider, environment)},
                    {"keySource", key ? Json(key->source) : Json()},
                    {"model", provider.model},
                    {"apiFormat", format},
                    {"baseURL", provider.base_url.shown()},
                    {"description", provider.description}});
    table.push_back({provider.name == chosen ? "*" : "", provider.name, key_status(provider, key),
                     provider.model.empty() ? "-" : provider.model, format, provider.base_url.shown(),
                     provider.description});
  }
  inspection.print({{"providers", list}}, table);
  return list.empty() ? Exit::setup : Exit::done;
}

Exit list_providers(const Arguments& arguments, const os::Environment& environment) {
  return print_providers(arguments, environment, false);
}

Exit current_provider(const Arguments& arguments, const os::Environment& environment) {
  return print_providers(arguments, environment, true);
}

constexpr Command providers_verbs[]{
    {.name = "list",
     .summary = "list them all; the default",
     .syntax = {.usage = "providers [list] [OPTION...]", .options = providers_options},
     .run = list_providers,
     .alias = "catalog"},
    {.name = "current",
     .summary = "show only the one that a run would use; exit 3 if there is none",
     .syntax = {.usage = "providers current [OPTION...]", .options = providers_options},
     .run = current_provider},
};

}  // namespace

extern const Command providers_command{
    .name = "providers",
    .summary = "list the model providers, and which one a run would use",
    .syntax =
        {.usage = "providers [list|current] [OPTION...]",
         .description =
             R"(Lists the providers in the order in which they are chosen, with where each one's key comes from.
A * marks the one that zero exec would use. No server is contacted.)",
         .examples = "zero providers\nzero providers --json | jq '.providers[] | select(.active)'"},
    .verbs = providers_verbs,
    .default_verb = "list",
};

}  // namespace zero::cmd
