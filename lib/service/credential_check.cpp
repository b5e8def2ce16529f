#include "service/credential_check.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/error.hpp"
#include "config/load.hpp"
#include "credential/gateway_token.hpp"
#include "credential/provider_key.hpp"
#include "cron/job_environment.hpp"
#include "gateway/connection.hpp"
#include "model/key_probe.hpp"
#include "model/selection.hpp"
#include "service/definition.hpp"
#include "shell/spelling.hpp"

namespace zero::service {
namespace {

using credential::Candidate;
using credential::Commands;
using credential::Resolution;

constexpr const char* gateway_name = "gateway";

void ignore_warning(const std::string& /*warning*/) {}

/// To ask about a cloud's credential is to choose that cloud.
std::optional<config::Provider> provider_called(const config::Settings& settings, const std::string& name) {
  for (config::Provider& provider : config::providers(settings)) {
    provider.uses_cloud_identity = true;
    if (provider.name == name) return provider;
  }
  return std::nullopt;
}

/// The credential that a provider's name, "gateway" or a variable stands for. A name that is none of these
/// may be a secret in the wrong place, so it is not quoted.
std::string resolved_name(const config::Settings& settings, const std::string& given) {
  if (given == gateway_name || given == credential::token_variable) return gateway_name;
  if (provider_called(settings, given)) return given;
  Strings names{gateway_name};
  for (const config::Provider& provider : config::providers(settings)) {
    const Strings variables = credential::variables_of(provider);
    if (std::ranges::count(variables, given) > 0) return provider.name;
    names.push_back(provider.name);
    names.insert(names.end(), variables.begin(), variables.end());
  }
  const std::string hint = spelling_hint(given, names);
  throw Error(Exit::usage,
              concat("there is no credential of that name",
                     hint.empty() ? "; give gateway, a provider from zero providers, or its variable" : hint,
                     " (any other secret's name is in capitals)"));
}

Resolution find_credential(const std::string& name, const config::Settings& settings,
                           const os::Environment& environment, Commands commands) {
  const std::optional<config::Provider> provider = provider_called(settings, name);
  const credential::Table table = name == gateway_name ? credential::token_table(settings, environment)
                                  : provider           ? credential::key_table(*provider, environment)
                                                       : credential::Table();
  return walk(table, credential::host_readers(environment, commands));
}

OtherEnvironment find_elsewhere(const CredentialReport& report, const setup::Setup& setup,
                                const os::Environment& environment) {
  try {
    const Resolution finding =
        find_credential(report.name, config::load(setup.directory, environment, ignore_warning), environment,
                        Commands::assumed);
    finding.register_in(setup.masker);
    const Candidate* there = finding.winner();
    const Candidate* here = report.finding.decisive();
    if (!there) return OtherEnvironment::missing;
    const bool by_command = there->state == Candidate::State::not_run;
    if (report.name == gateway_name && !by_command)
      std::ignore = credential::GatewayToken(finding, environment, ignore_warning);
    return here && (by_command ? there->source.label == here->source.label : there->value == here->value)
               ? OtherEnvironment::same
               : OtherEnvironment::other;
  } catch (const Error&) {
    return OtherEnvironment::missing;
  }
}

std::string fault_of(const CredentialReport& report, const setup::Setup& setup) {
  try {
    const Candidate* winner = report.finding.winner();
    if (!winner)
      return report.name == gateway_name || provider_called(setup.settings, report.name)->needs_key
                 ? "missing"
                 : "";
    if (report.name == gateway_name && winner->state == Candidate::State::found)
      std::ignore = credential::GatewayToken(report.finding, setup.environment, ignore_warning);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

/// A default file that was refused is shared by all providers, and so says nothing of one.
bool is_set_up(const CredentialReport& report, const config::Settings& settings) {
  if (report.finding.decisive()) return true;
  if (report.name == gateway_name)
    return std::ranges::count(report.finding.candidates, Candidate::State::refused, &Candidate::state) > 0;
  return provider_called(settings, report.name)->configured ||
         settings.get<std::string>("activeProvider") == report.name;
}

}  // namespace

std::vector<CredentialReport> inspect_credentials(const setup::Setup& setup, const std::string& name,
                                                  Commands commands) {
  Strings names;
  for (const config::Provider& provider : config::providers(setup.settings)) {
    const bool is_in_use =
        provider.cloud == config::Cloud::none
            ? !provider.only_when_named
            : provider.uses_cloud_identity || credential::find_key(provider, setup.environment);
    if (is_in_use) names.push_back(provider.name);
  }
  names.emplace_back(gateway_name);
  if (!name.empty()) names = {resolved_name(setup.settings, name)};
  std::vector<CredentialReport> reports;
  for (const std::string& one : names) {
    CredentialReport report{one, find_credential(one, setup.settings, setup.environment, commands)};
    if (name.empty() && !is_set_up(report, setup.settings)) continue;
    report.finding.register_in(setup.masker);
    report.fault = fault_of(report, setup);
    report.under_cron = find_elsewhere(report, setup, cron::as_under_cron(setup.environment));
    report.under_systemd = find_elsewhere(report, setup, service_environment(setup));
    reports.push_back(std::move(report));
  }
  return reports;
}

void ask_server(CredentialReport& report, const setup::Setup& setup) {
  if (!report.fault.empty()) return;
  if (report.name == gateway_name) {
    const credential::GatewayToken token(report.finding, setup.environment, ignore_warning);
    report.live =
        gateway::verdict_from(gateway::Connection(setup.environment).send(gateway::probe_request(), token));
    return;
  }
  const config::Provider provider = provider_called(setup.settings, report.name).value();
  if (provider.address_is_projects && !setup.trust.allows("config")) {
    report.live = {credential::KeyVerdict::Kind::unknown,
                   "not asked, since its address is the project's; see zero trust"};
    return;
  }
  report.live = model::probe_key(model::routed(provider, setup.settings, setup.environment, provider.model),
                                 credential::key_from(report.finding.winner()), setup.environment);
}

CheckResult CredentialReport::summary() const {
  using enum CheckResult::Result;
  using Kind = credential::KeyVerdict::Kind;
  const std::string store = "zero credential set " + name;
  const Candidate* winner = finding.decisive();
  if (!fault.empty())
    return {fail, name, fault, winner && winner->is_fatal() ? "fix that source, or stop naming it" : store};
  const std::string source = winner ? "from " + winner->source.label : "needs no key";
  if (live && live->kind == Kind::refused)
    return {fail, name, concat(source, "; the server refused it: ", live->detail), store};
  if (live && live->kind != Kind::accepted) {
    return {unsure, name,
            concat(source,
                   live->kind == Kind::unreachable ? "; the server is unreachable: "
                                                   : "; the server did not say: ",
                   live->detail),
            "check its address and the network, and try again"};
  }
  const std::string detail = concat(source, live ? "; the server accepted it" : "");
  if (!winner) return {pass, name, detail};
  if ((mode_of(winner->source).value_or(0) & (S_IRGRP | S_IROTH)) != 0)
    return {note, name, detail + "; others can read its file", "chmod 600 " + winner->source.where};
  if (under_systemd != OtherEnvironment::same)
    return {note, name, detail + "; cron and systemd would not find this one", store};
  return {pass, name, detail};
}

CredentialSlot slot_for(const setup::Setup& setup, const std::string& name) {
  const bool is_variable = !name.empty() && shell::name_size(name) == name.size() &&
                           std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  if (is_variable && name != credential::token_variable &&
      std::ranges::count(credential::key_variables(setup.settings), name) == 0)
    return {"", credential::stored_keys_file(setup.environment), {name}};
  const std::string resolved = resolved_name(setup.settings, name);
  if (resolved == gateway_name)
    return {resolved,
            credential::stored_token_file(setup.environment),
            {credential::token_variable, credential::old_token_variable}};
  const Strings variables = credential::variables_of(provider_called(setup.settings, resolved).value());
  if (variables.empty())
    throw Error(Exit::usage, concat("the provider ", resolved,
                                    " reads no stored key; give it an \"apiKeyEnv\" in the config"));
  return {resolved, credential::stored_keys_file(setup.environment), variables};
}

std::optional<mode_t> mode_of(const credential::CredentialSource& source) {
  struct stat status {};
  if (!source.is_file() || stat(source.where.c_str(), &status) != 0) return std::nullopt;
  return status.st_mode & ALLPERMS;
}

}  // namespace zero::service
