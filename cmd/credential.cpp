#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "base/enum_names.hpp"
#include "checks.hpp"
#include "command.hpp"
#include "credential/provider_key.hpp"
#include "credential/store.hpp"
#include "credential/variables.hpp"
#include "inspection.hpp"
#include "os/file.hpp"
#include "os/hidden_prompt.hpp"
#include "os/stdio.hpp"
#include "service/credential_check.hpp"

namespace zero::cmd {
namespace {

using credential::Candidate;
using service::CredentialReport;

constexpr Option check_options[]{
    {"live", 0, "", "also ask each server; this spends no tokens"}, json_option, cwd_option};
constexpr EnumNames<service::OtherEnvironment, 3> elsewhere_names{{"found", "another", "missing"}};
constexpr EnumNames<credential::KeyVerdict::Kind, 4> verdict_names{
    {"accepted", "refused", "unreachable", "unknown"}};

/// A stray argument may be a pasted secret, so the usual usage error, which quotes it, is avoided.
std::string name_given(const Arguments& arguments) {
  const Strings& operands = arguments.operands();
  if (operands.size() > 1 || (operands.size() == 1 && contains(operands[0], "=")))
    throw Error(
        Exit::usage,
        "give only the name: a value is read from stdin, since arguments show in ps and the shell's history");
  return operands.empty() ? "" : operands[0];
}

std::string state_of(const Candidate& candidate, const Candidate* decisive) {
  if (candidate.state == Candidate::State::found) return &candidate == decisive ? "wins" : "shadowed";
  if (candidate.state == Candidate::State::not_run) return "not run";
  return candidate.state == Candidate::State::refused ? "refused" : "absent";
}

Json describe(const Candidate& candidate, const Candidate* decisive) {
  Json source{{"source", candidate.source.label}, {"state", state_of(candidate, decisive)}};
  if (candidate.source.is_file()) source["file"] = candidate.source.where;
  if (const auto mode = service::mode_of(candidate.source))
    source["mode"] = concat(*mode >> 9, *mode >> 6 & 7, *mode >> 3 & 7, *mode & 7);
  if (candidate.state == Candidate::State::found)
    source["fingerprint"] = credential::fingerprint(credential::split_token(candidate.value).secret);
  if (candidate.state == Candidate::State::refused) source["reason"] = candidate.problem;
  if (&candidate == decisive && !candidate.source.warning.empty())
    source["reason"] = candidate.source.warning;
  return source;
}

Json describe(const CredentialReport& report) {
  const service::CheckResult summary = report.summary();
  Json described{{"name", report.name},
                 {"ok", exit_for({summary}) == Exit::done},
                 {"detail", summary.detail},
                 {"fix", summary.fix.empty() ? Json() : Json(summary.fix)},
                 {"cron", elsewhere_names.of(report.under_cron)},
                 {"systemd", elsewhere_names.of(report.under_systemd)},
                 {"live", report.live ? Json(verdict_names.of(report.live->kind)) : Json()},
                 {"sources", Json::array()}};
  for (const Candidate& candidate : report.finding.candidates)
    described["sources"].push_back(describe(candidate, report.finding.decisive()));
  return described;
}

std::string as_text(const Json& report) {
  std::vector<Strings> table;
  for (const Json& source : json::items(report, "sources")) {
    const std::string& mode = json::text(source, "mode");
    Strings facts{json::text(source, "fingerprint"), mode.empty() ? "" : "mode " + mode,
                  json::text(source, "reason")};
    std::erase(facts, "");
    table.push_back({"", json::text(source, "state"), json::text(source, "source"), join(facts, ", ")});
  }
  const std::string& fix = json::text(report, "fix");
  return concat(json::text(report, "name"), ": ", json::text(report, "detail"), "\n", format_table(table),
                table.empty() ? ""
                              : concat("  under cron: ", json::text(report, "cron"),
                                       "; under systemd: ", json::text(report, "systemd"), "\n"),
                fix.empty() ? "" : concat("  fix: ", fix, "\n"));
}

/// Those that no provider reads, which are for --secret and --env.
Strings other_secrets(const setup::Setup& setup) {
  Strings names = credential::stored_names(credential::stored_keys_file(setup.environment));
  const Strings keys = credential::key_variables(setup.settings);
  std::erase_if(names, [&](const std::string& name) { return std::ranges::count(keys, name) > 0; });
  return names;
}

Exit check_credential(const Arguments& arguments, const os::Environment& environment) {
  const std::string name = name_given(arguments);
  const Inspection inspection(arguments, environment);
  const setup::Setup& setup = inspection.setup();
  service::Checks summaries;
  Json list = Json::array();
  Strings texts;
  Strings others = other_secrets(setup);
  std::erase_if(others, [&](const std::string& other) { return !name.empty() && other != name; });
  const bool names_other = !name.empty() && !others.empty();
  for (CredentialReport& report :
       names_other ? std::vector<CredentialReport>()
                   : service::inspect_credentials(setup, name, credential::Commands::run)) {
    if (arguments.has("live")) service::ask_server(report, setup);
    summaries.push_back(report.summary());
    list.push_back(describe(report));
    texts.push_back(as_text(list.back()));
  }
  if (!others.empty()) texts.push_back(concat("Stored for --secret and --env: ", join(others, " "), "\n"));
  os::print(setup.masker.mask(arguments.has("json")
                                  ? json::pretty({{"credentials", list}, {"secrets", others}}) + '\n'
                                  : join(texts, "\n")));
  if (list.empty() && !names_other)
    throw Error(others.empty() ? "no credential is set up; store one with zero credential set NAME"
                               : "no provider has a key; store one with zero credential set PROVIDER");
  return exit_for(summaries);
}

/// Warns if the stored credential won't be used, because another source takes precedence or the set-up is
/// wrong.
void warn_unless_used(const setup::Setup& setup, const service::CredentialSlot& slot) {
  if (slot.name.empty()) {
    const std::string& name = slot.variables.front();
    // Most names end alike, so NPM_TOKEN is near HF_TOKEN. A typo hardly ever has another first letter.
    Strings near = credential::key_variables(setup.settings);
    std::erase_if(near, [&](const std::string& known) { return !known.starts_with(name.front()); });
    const std::string hint = spelling_hint(name, near);
    if (!hint.empty()) setup.warn(concat("no provider reads ", name, hint));
    return;
  }
  const CredentialReport report =
      service::inspect_credentials(setup, slot.name, credential::Commands::assumed).front();
  const Candidate* winner = report.finding.decisive();
  if (!report.fault.empty()) {
    setup.warn(report.fault);
  } else if (winner && winner->source.where != slot.file) {
    setup.warn(concat(winner->source.label, " wins over it here; see zero credential check ", slot.name));
  }
}

Exit set(const Arguments& arguments, const os::Environment& environment) {
  const std::string name = name_given(arguments);
  const Inspection inspection(arguments, environment);
  const service::CredentialSlot slot = service::slot_for(inspection.setup(), name);
  credential::store(slot.file, slot.variables,
                    os::is_terminal(STDIN_FILENO)
                        ? os::read_hidden_line(concat(slot.variables.front(), " (not shown): "))
                        : os::read_all(STDIN_FILENO, 64 * KiB, "stdin"),
                    slot.name.empty());
  os::print(concat("Stored ", slot.variables.front(), " in ", slot.file, "\n"));
  warn_unless_used(inspection.setup(), slot);
  return Exit::done;
}

Exit remove_credential(const Arguments& arguments, const os::Environment& environment) {
  const std::string name = name_given(arguments);
  const Inspection inspection(arguments, environment);
  const service::CredentialSlot slot = service::slot_for(inspection.setup(), name);
  if (!credential::remove_stored(slot.file, slot.variables))
    throw Error(Exit::usage,
                concat("nothing is stored for ", slot.name.empty() ? name : slot.name, " in ", slot.file));
  os::print(concat("Removed ", slot.variables.front(), " from ", slot.file, "\n"));
  return Exit::done;
}

constexpr Command credential_verbs[]{
    {.name = "check",
     .summary = "show which source wins, and whether cron and systemd would find it (the default)",
     .syntax = {.usage = "credential check [NAME] [OPTION...]",
                .options = check_options,
                .operands = any_operands},
     .run = check_credential},
    {.name = "set",
     .summary = "store a value from stdin, or from a prompt that doesn't show it",
     .syntax = {.usage = "credential set NAME", .operands = {1, SIZE_MAX}},
     .run = set},
    {.name = "rm",
     .summary = "remove a stored value",
     .syntax = {.usage = "credential rm NAME", .operands = {1, SIZE_MAX}},
     .run = remove_credential,
     .alias = "remove"},
};

}  // namespace

extern const Command credential_command{
    .name = "credential",
    .summary = "store and check provider keys, the gateway token and other secrets",
    .syntax =
        {.description =
             R"(NAME is gateway, a provider, or a provider's variable. set and rm also take any other name in capitals,
for --secret and --env. No part of a value is ever shown.

A provider's key is the first of: apiKey in the config; its variable, such as OPENAI_API_KEY; the file
in OPENAI_API_KEY_FILE; $CREDENTIALS_DIRECTORY/OPENAI_API_KEY; ~/.config/zero/credentials.env, where
set keeps it; the output of apiKeyCommand in the config.

The gateway's token is the first of: REMOTE_TASK_TOKEN; AG2_REMOTE_TOKEN; the .env in AG2_DEVICE_ENV
(default ~/.config/zero/gateway.env), where set keeps it; $CLAUDE_CONFIG_DIR/channels/ag2space/.env;
the output of gateway.tokenCommand in the config; the file in REMOTE_TASK_TOKEN_FILE.

Exit status of check: 0 good, 1 missing or refused, 75 a server could not be reached or did not say.)",
         .examples = R"(zero credential set anthropic
pass show gateway | zero credential set gateway
zero credential check --live)"},
    .verbs = credential_verbs,
    .default_verb = "check",
};

}  // namespace zero::cmd
