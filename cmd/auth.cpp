#include <nlohmann/json.hpp>

#include "command.hpp"
#include "credential/provider_key.hpp"
#include "credential/provider_login.hpp"
#include "credential/store.hpp"
#include "inspection.hpp"
#include "login_prompt.hpp"
#include "os/wait.hpp"

namespace zero::cmd {
namespace {

constexpr Option auth_login_options[]{
    {"device", 0, "", "type a code on another machine (RFC 8628)"},
    {"scope", 0, "SCOPE...", "ask for this scope, in place of the configured ones"}};
constexpr Option auth_report_options[]{json_option};
constexpr Option auth_refresh_options[]{{"watch", 0, "", "stay, and renew it each time that it is due"}};

config::Provider provider_to_log_in_to(const Inspection& inspection, const std::string& name) {
  const std::vector<config::Provider> providers = config::providers(inspection.settings());
  if (name == "chatgpt" && std::ranges::count(providers, name, &config::Provider::name) == 0) {
    throw Error(Exit::usage,
                "zero has no login to ChatGPT, which takes the client id of OpenAI's own program; "
                "use zero credential set openai");
  }
  const config::Provider& provider = config::find_provider(providers, name, Exit::usage, "auth");
  if (provider.address_is_projects)
    throw Error(Exit::setup,
                concat("the address of ", name, " is the project's; put it in your own config to log in"));
  return provider;
}

Exit log_in_to(const std::string& name, const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const config::Provider provider = provider_to_log_in_to(inspection, name);
  const credential::ProviderLogin::Options options{arguments.has("device"), arguments.values("scope")};
  const Strings variables = credential::variables_of(provider);
  std::string source = "zero auth login";
  if (provider.based_on == "openrouter") {
    if (options.by_device || !options.scopes.empty())
      throw Error(Exit::usage,
                  "OpenRouter's login has no --device or --scope; its page opens on any machine");
    if (variables.empty()) throw Error(Exit::setup, concat("the config gives ", name, " a key of its own"));
    source = credential::stored_keys_file(environment);
    credential::store(source, variables, credential::openrouter_key(provider, environment, prompt_for_login));
  } else {
    credential::ProviderLogin(provider, environment).log_in(inspection.settings(), options, prompt_for_login);
  }
  os::print_note("Logged in to " + provider.name);
  if (const auto key = credential::find_key(provider, environment); key && key->source != source)
    inspection.setup().warn(
        concat(key->source, " wins over the login here; see zero credential check ", name));
  return Exit::done;
}

Exit auth_login(const Arguments& arguments, const os::Environment& environment) {
  return log_in_to(arguments.operands().front(), arguments, environment);
}

Exit auth_openrouter(const Arguments& arguments, const os::Environment& environment) {
  return log_in_to("openrouter", arguments, environment);
}

Exit auth_logout(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const std::string& name = arguments.operands().front();
  // A login can be removed after its provider has left the config.
  bool removed = credential::ProviderLogin({.name = name}, environment).log_out();
  if (!removed) {
    const config::Provider provider = provider_to_log_in_to(inspection, name);
    removed = provider.based_on == "openrouter" &&
              credential::remove_stored(credential::stored_keys_file(environment),
                                        credential::variables_of(provider));
  }
  inspection.print({{"key", "provider:" + name}, {"removed", removed}},
                   {{concat(removed ? "Logged out of " : "Not logged in to ", name)}});
  return Exit::done;
}

/// OpenRouter's stored key counts as a login that never expires.
std::optional<oauth::Login> login_of(const config::Provider& provider, const os::Environment& environment) {
  if (provider.based_on != "openrouter") return credential::ProviderLogin(provider, environment).stored();
  const std::optional<credential::ProviderKey> key = credential::find_key(provider, environment);
  return key && key->source == credential::stored_keys_file(environment) ? std::optional(oauth::Login())
                                                                         : std::nullopt;
}

Exit auth_status(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const bool is_named = !arguments.operands().empty();
  Json logins = Json::array();
  std::vector<Strings> table{{"PROVIDER", "STATE", "EXPIRES", "SCOPE"}};
  bool all_usable = true;
  for (const config::Provider& provider :
       is_named ? std::vector{provider_to_log_in_to(inspection, arguments.operands().front())}
                : config::providers(inspection.settings())) {
    const std::optional<oauth::Login> found = login_of(provider, environment);
    if (!found && !is_named) continue;
    const oauth::Login login = found.value_or(oauth::Login());
    const bool is_usable = found && !(login.expires_within(0s) && login.refresh_token.empty());
    all_usable &= is_usable;
    logins.push_back({{"key", "provider:" + provider.name},
                      {"hasToken", found.has_value()},
                      {"hasRefreshToken", !login.refresh_token.empty()},
                      {"expired", login.expires_within(0s)}});
    if (found) logins.back().update({{"tokenType", "Bearer"}, {"scopes", login.scopes}});
    if (login.expiry) logins.back()["expiresAt"] = os::rfc3339(*login.expiry);
    table.push_back({provider.name,
                     is_usable ? "logged in"
                     : found   ? "expired"
                               : "logged out",
                     login.expiry ? os::format_time(*login.expiry, "%F %R UTC") : "-",
                     join(login.scopes, " ")});
  }
  inspection.print({{"logins", logins}}, table);
  return all_usable || !is_named ? Exit::done : Exit::failure;
}

Exit auth_refresh(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const config::Provider provider = provider_to_log_in_to(inspection, arguments.operands().front());
  const credential::ProviderLogin login(provider, environment);
  for (std::string stale = login.stored().value_or(oauth::Login()).access_token;; stale.clear()) {
    const credential::ProviderKey key = login.key(stale);
    os::print_note(concat("The login to ", provider.name, " is good",
                          key.expiry ? os::format_time(*key.expiry, " until %F %R UTC") : ""));
    if (!arguments.has("watch") || !key.renewal) return Exit::done;
    os::sleep_for(
        std::max<Duration>(std::chrono::ceil<Duration>(*key.renewal - os::now()), key.is_due() ? 10s : 0s));
  }
}

constexpr Command auth_verbs[]{
    {.name = "login",
     .summary = "log in, in a browser on any machine",
     .syntax = {.usage = "auth login PROVIDER [OPTION...]",
                .options = auth_login_options,
                .operands = {1, 1}},
     .run = auth_login},
    {.name = "logout",
     .summary = "forget a login",
     .syntax = {.usage = "auth logout PROVIDER [OPTION...]",
                .options = auth_report_options,
                .operands = {1, 1}},
     .run = auth_logout},
    {.name = "status",
     .summary = "list the logins (the default); exit 1 if PROVIDER has none",
     .syntax = {.usage = "auth status [PROVIDER] [OPTION...]",
                .options = auth_report_options,
                .operands = {0, 1}},
     .run = auth_status},
    {.name = "refresh",
     .summary = "renew a login now; runs do that by themselves",
     .syntax = {.usage = "auth refresh PROVIDER [OPTION...]",
                .options = auth_refresh_options,
                .operands = {1, 1}},
     .run = auth_refresh},
    {.name = "openrouter",
     .summary = "the same as login openrouter",
     .syntax = {.usage = "auth openrouter"},
     .run = auth_openrouter},
};

}  // namespace

extern const Command auth_command{
    .name = "auth",
    .summary = "log in to a provider, in place of a key",
    .syntax =
        {.description =
             R"(Logs in by OAuth to a provider that has no key. Its entry in the config names your own client and
the issuer: "oauth": {"clientID": "...", "issuerURL": "https://..."}. ZERO_OAUTH_PROVIDER_CLIENT_ID and
ZERO_OAUTH_PROVIDER_ISSUER_URL do the same. OpenRouter needs neither, and ends in a stored key.)",
         .examples = "zero auth login openrouter\nzero auth login work --device\nzero auth status"},
    .verbs = auth_verbs,
    .default_verb = "status",
};

}  // namespace zero::cmd
