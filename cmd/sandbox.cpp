#include "sandbox/sandbox.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/json.hpp"
#include "command.hpp"
#include "os/stdio.hpp"
#include "sandbox/probe.hpp"

namespace zero::cmd {
namespace {

constexpr std::array options{
    Option{"auto", 0, "LEVEL", "run: read (the default), low, medium or high"},
    Option{"cwd", 'C', "DIR", "run: the workspace (default: the current folder)"},
    Option{"add-dir", 0, "DIR...", "run: another folder that may be written from low up"},
    Option{"read-dir", 0, "DIR...", "run: another folder to hide secrets in, or to keep in sight under /tmp"},
    Option{"allow-secret", 0, "PATH...", "run: let this secret file be read"},
    Option{"env", 0, "NAME...", "run: pass this variable on"},
    Option{"json", 0, "", "status: print one JSON object"},
};

void refuse_options_of_other_verb(const Arguments& arguments, std::string_view verb) {
  for (const Option& option : options) {
    if (arguments.has(option.name) && !option.help.starts_with(verb)) {
      throw Error(Exit::usage, concat("--", option.name, " doesn't apply to sandbox ", verb));
    }
  }
}

std::string as_json(const sandbox::Findings& findings) {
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

std::string as_text(const sandbox::Findings& findings) {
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
  if (arguments.operands().size() > 1) {
    throw Error(Exit::usage, concat("unexpected argument '", arguments.operands()[1], "'; see --help"));
  }
  try {
    const sandbox::Findings findings = sandbox::probe_guarantees(environment);
    os::print(arguments.has("json") ? as_json(findings) : as_text(findings));
    return Exit::done;
  } catch (const Error& error) {
    if (arguments.has("json")) {
      os::print(json::dump({{"version", 1}, {"available", false}, {"reason", error.what()}}) + "\n");
    }
    throw Error(error.what());
  }
}

std::vector<Path> paths_given(const Arguments& arguments, std::string_view option) {
  const Strings values = arguments.values(option);
  return {values.begin(), values.end()};
}

sandbox::Policy policy_given(const Arguments& arguments) {
  for (const std::string& name : arguments.values("env")) {
    if (contains(name, "=")) throw Error(Exit::usage, "--env takes a variable's name; set its value outside");
  }
  return {arguments.parsed("auto", parse_level, "read, low, medium or high").value_or(Level::read),
          arguments.values("env")};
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
  const Strings command(arguments.operands().begin() + 1, arguments.operands().end());
  if (command.empty()) throw Error(Exit::usage, "no command given; try: zero sandbox run -- make test");
  workspace::Workspace workspace({.folder = arguments.value("cwd").value_or("."),
                                  .writable = paths_given(arguments, "add-dir"),
                                  .readable = paths_given(arguments, "read-dir"),
                                  .allowed_secrets = paths_given(arguments, "allow-secret")},
                                 config::Folders(environment));
  const auto note = [](const std::string& line) { os::print_note("zero: " + line); };
  workspace.secrets().on_stock = [&](const workspace::Stock& stock, bool /*of_roots*/) {
    if (stock.unscanned.empty()) return;
    note(concat("the search for secrets left out ", count_of(stock.unscanned.size(), "folder"), ", such as ",
                stock.unscanned.front(), "; secrets there are not hidden"));
  };
  os::TempFolder temp(environment);
  sandbox::Sandbox sandbox(policy_given(arguments), workspace, temp, environment);
  sandbox.on_warning = note;
  const sandbox::Outcome outcome = sandbox.run(
      command, workspace.folder(),
      {.on_output = copy_to(STDOUT_FILENO), .on_error = copy_to(STDERR_FILENO), .more_input = STDIN_FILENO});
  for (const std::string& sentence : outcome.restored) note(sentence);
  return static_cast<Exit>(outcome.status.value());
}

Exit run(const Arguments& arguments, const os::Environment& environment) {
  if (arguments.operands().empty()) throw Error(Exit::usage, "sandbox needs a verb: status or run");
  const std::string& verb = arguments.operands().front();
  if (verb != "status" && verb != "run") {
    const std::string hint = spelling_hint(verb, {"status", "run"});
    throw Error(Exit::usage,
                concat("unknown verb '", verb, "'", hint.empty() ? "; use status or run" : hint));
  }
  refuse_options_of_other_verb(arguments, verb);
  return verb == "run" ? run_command(arguments, environment) : print_status(arguments, environment);
}

}  // namespace

extern const Command sandbox_command{
    .name = "sandbox",
    .summary = "show what the sandbox guarantees here, or run a command in it",
    .syntax = {.usage = "sandbox status [--json]\nsandbox run [OPTION...] -- COMMAND [ARGUMENT...]",
               .description =
                   R"(status tries each guarantee on stand-ins of its own and prints which hold on this host.
It exits 1 if no sandbox is possible.

run confines a command as the agent's shell is confined, and exits with its status (3 if no
sandbox is possible). Its input and output pass through unchanged. It can read all but secrets, and:
  read    write only in $TMPDIR
  low     also write the workspace, except .zero and git's hooks and config
  medium  also reach the network
  high    also reach the host's Unix sockets)",
               .options = options,
               .examples = "zero sandbox status\nzero sandbox run --auto low -- make test\n"
                           "zero sandbox run --auto medium --env NPM_TOKEN -C web -- npm ci",
               .operands = any_operands},
    .run = run,
};

}  // namespace zero::cmd
