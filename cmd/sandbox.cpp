#include "sandbox/sandbox.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/columns.hpp"
#include "base/json.hpp"
#include "command.hpp"
#include "config/load.hpp"
#include "config/policy.hpp"
#include "credential/variables.hpp"
#include "exec.hpp"
#include "exec_options.hpp"
#include "interactive/grants.hpp"
#include "os/stdio.hpp"
#include "sandbox/gatekeeper.hpp"
#include "sandbox/probe.hpp"
#include "setup/grants.hpp"
#include "setup/known_secrets.hpp"

namespace zero::cmd {
namespace {

constexpr Option sandbox_status_options[]{json_option};

constexpr Option sandbox_run_options[]{
    {"auto", 0, "LEVEL", "read (the default), low, medium or high", levels},
    cwd_option,
    {"add-dir", 0, "DIR...", "another directory that may be written from low up"},
    {"read-dir", 0, "DIR...", "another directory to hide secrets in, or to keep in sight under /tmp"},
    {"protect", 0, "GLOB...", "keep these paths read-only"},
    {"allow-secret", 0, "PATH...", "let a secret file, directory or glob be read"},
    {"env", 0, "NAME...", "pass this variable on; * matches many"},
    exec_option("allow-run"),
    exec_option("deny-run"),
    exec_option("allow-net"),
    exec_option("allow-socket"),
    exec_option("secret"),
    exec_option("max-memory"),
    exec_option("max-processes"),
    exec_option("max-temp"),
};

std::string as_json(const sandbox::ProbeResult& findings) {
  Json report{{"version", 1},
              {"available", true},
              {"landlock_abi", findings.landlock_abi},
              {"namespaces", findings.why_no_namespaces.empty()}};
  if (!findings.why_no_namespaces.empty()) report["reason"] = findings.why_no_namespaces;
  for (const sandbox::Guarantee& guarantee : findings.guarantees) {
    report["guarantees"][std::string(guarantee.name)] = guarantee.holds;
  }
  return json::dump(report) + "\n";
}

std::string as_text(const sandbox::ProbeResult& findings) {
  const std::string& why_not = findings.why_no_namespaces;
  std::string text = concat(
      "Landlock:   ", findings.landlock_abi > 0 ? concat("ABI ", findings.landlock_abi) : "no",
      "\nNamespaces: ", why_not.empty() ? "yes" : concat("no (", why_not, ")"), "\n\nAt --auto low:\n");
  for (const sandbox::Guarantee& guarantee : findings.guarantees) {
    text += concat(guarantee.holds ? "  yes  " : "  NO   ", guarantee.description, "\n");
  }
  return text;
}

Exit print_status(const Arguments& arguments, const os::Environment& environment) {
  try {
    const sandbox::ProbeResult findings = sandbox::probe_guarantees(environment);
    os::print(arguments.has("json") ? as_json(findings) : as_text(findings));
    return Exit::done;
  } catch (const Error& error) {
    if (arguments.has("json")) {
      os::print(json::dump({{"version", 1}, {"available", false}, {"reason", error.what()}}) + "\n");
    }
    throw Error(error.what());
  }
}

/// Unlike os::print, this leaves the bytes as they are.
os::OutputHandler copy_to(int fd) {
  return [fd](std::string_view bytes) {
    try {
      os::write_all(fd, bytes, "the command's output");
    } catch (const SystemError& error) {
      if (error.number() == EPIPE) throw Stop(exit_for_signal(SIGPIPE), "");
      throw;
    }
  };
}

Exit run_command(const Arguments& arguments, const os::Environment& environment) {
  const Strings& command = arguments.operands();
  if (command.empty()) throw Error(Exit::usage, "no command given; try: zero sandbox run -- make test");
  const Level level = arguments.parsed("auto", parse_level, any_level).value_or(Level::read);
  const auto note = [](const std::string& line) { os::print_note("zero: " + line); };
  const config::Settings settings = config::load_user_file(environment, note);
  config::require_permitted(settings, level, false);
  workspace::Bounds bounds{arguments.value("cwd").value_or("."), arguments.paths("add-dir"),
                           arguments.paths("read-dir"), arguments.paths("allow-secret"),
                           arguments.paths("protect")};
  setup::add_configured_secrets(bounds, settings, environment, false);
  mask::Masker masker;
  setup::learn_environment(masker, environment);
  setup::learn_configured_secrets(masker, settings, environment, note);
  workspace::Workspace workspace(bounds, config::Directories(environment), &masker);
  os::TempDirectory temp(environment);
  sandbox::Gatekeeper gatekeeper(
      setup::in_workspace(
          setup::resolve_grants(grants_given(arguments), settings, environment, masker, false), workspace,
          level > Level::read, settings, note),
      environment, credential::without_keys(environment, settings), workspace.directory(), masker);
  sandbox::Sandbox sandbox({level,
                            setup::variables_for_commands(arguments.values("env"), settings, environment,
                                                          masker, gatekeeper.grants()),
                            nullptr, &gatekeeper},
                           workspace, temp, environment);
  sandbox.on_warning = note;
  sandbox.on_reverted = [&](const sandbox::Reverted& reverted, bool /*is_agents*/) {
    note(reverted.sentence);
  };
  const sandbox::CommandOutcome outcome = sandbox.run(
      command, workspace.directory(),
      {.on_output = copy_to(STDOUT_FILENO), .on_error = copy_to(STDERR_FILENO), .more_input = STDIN_FILENO});
  for (const sandbox::Block& block : outcome.blocks) note(block.sentence());
  std::ranges::for_each(outcome.caveats, note);
  return static_cast<Exit>(outcome.status.value());
}

constexpr size_t shown_id_size = 8;

Exit print_grants(const Arguments& arguments, const std::vector<interactive::Grant>& grants,
                  std::string_view heading) {
  std::vector<Strings> rows;
  rows.reserve(grants.size());
  for (const interactive::Grant& grant : grants)
    rows.push_back({grant.id.substr(0, shown_id_size), grant.tool, grant.workspace, grant.scope});
  os::print(arguments.has("json") ? json::pretty(interactive::grants_json(grants)) + '\n'
                                  : concat(heading, format_table(rows)));
  return Exit::done;
}

Exit list_grants(const Arguments& arguments, const os::Environment& environment) {
  return print_grants(arguments, interactive::Grants(config::Directories(environment)).all(), "");
}

Exit print_revoked(const Arguments& arguments, const std::vector<interactive::Grant>& grants) {
  return print_grants(arguments, grants, concat("Revoked ", count_of(grants.size(), "grant"), "\n"));
}

Exit revoke_grants(const Arguments& arguments, const os::Environment& environment) {
  const std::string& name = arguments.operands().front();
  const auto revoked =
      interactive::Grants(config::Directories(environment)).remove_if([&](const interactive::Grant& grant) {
        return grant.tool == name || (name.size() >= shown_id_size && grant.id.starts_with(name));
      });
  if (revoked.empty())
    throw Error(Exit::usage, concat("there is no grant '", name, "'; see zero sandbox grants"));
  return print_revoked(arguments, revoked);
}

Exit clear_grants(const Arguments& arguments, const os::Environment& environment) {
  return print_revoked(arguments, interactive::Grants(config::Directories(environment))
                                      .remove_if([](const interactive::Grant&) { return true; }));
}

constexpr Command grant_verbs[]{
    {.name = "list",
     .summary = "list what you have allowed always, in zero chat or an editor",
     .syntax = {.usage = "sandbox grants [list] [--json]", .options = sandbox_status_options},
     .run = list_grants},
    {.name = "revoke",
     .summary = "take back one grant, or all those of a tool",
     .syntax = {.usage = "sandbox grants revoke ID|TOOL [--json]",
                .options = sandbox_status_options,
                .operands = {1, 1}},
     .run = revoke_grants},
    {.name = "clear",
     .summary = "take back every grant",
     .syntax = {.usage = "sandbox grants clear [--json]", .options = sandbox_status_options},
     .run = clear_grants},
};

constexpr Command sandbox_verbs[]{
    {.name = "status",
     .summary =
         "try each guarantee on stand-ins, and print which hold here; exit 1 if no sandbox is possible",
     .syntax = {.usage = "sandbox status [--json]", .options = sandbox_status_options},
     .run = print_status},
    {.name = "run",
     .summary = "run a command in the sandbox, and exit with its status (3 if no sandbox is possible)",
     .syntax = {.usage = "sandbox run [OPTION...] -- COMMAND [ARGUMENT...]",
                .options = sandbox_run_options,
                .operands = any_files},
     .run = run_command},
    {.name = "grants",
     .summary = "manage what you have allowed always",
     .syntax = {.usage = "sandbox grants VERB [--json]"},
     .verbs = grant_verbs,
     .default_verb = "list"},
};

}  // namespace

extern const Command sandbox_command{
    .name = "sandbox",
    .summary = "show what the sandbox guarantees here, or run a command in it",
    .syntax =
        {.description =
             R"(The sandbox confines the agent's shell, and any command that you give it. A command's input and
output pass through unchanged. It can read all but the secret values in files, and at each level:
  read    write only temp files, and its own copy of the package caches
  low     also write the workspace, except .zero, git's hooks and git's risky settings
  medium  also reach the network
  high    also reach the host's Unix sockets)",
         .examples = "zero sandbox status\nzero sandbox run --auto low -- make test\n"
                     "zero sandbox run --auto low --secret NPM_TOKEN@registry.example.com -C web -- npm ci"},
    .verbs = sandbox_verbs,
};

}  // namespace zero::cmd
