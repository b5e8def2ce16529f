#include "sandbox/sandbox.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <csignal>

#include "base/json.hpp"
#include "command.hpp"
#include "os/stdio.hpp"
#include "sandbox/probe.hpp"

namespace zero::cmd {
namespace {

constexpr Option status_options[]{json_option};

constexpr Option run_options[]{
    {"auto", 0, "LEVEL", "read (the default), low, medium or high"},
    cwd_option,
    {"add-dir", 0, "DIR...", "another folder that may be written from low up"},
    {"read-dir", 0, "DIR...", "another folder to hide secrets in, or to keep in sight under /tmp"},
    {"allow-secret", 0, "FILE...", "let this secret file be read"},
    {"env", 0, "NAME...", "pass this variable on"},
};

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

sandbox::Policy policy_given(const Arguments& arguments) {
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
  const Strings& command = arguments.operands();
  if (command.empty()) throw Error(Exit::usage, "no command given; try: zero sandbox run -- make test");
  workspace::Workspace workspace({.folder = arguments.value("cwd").value_or("."),
                                  .writable = arguments.paths("add-dir"),
                                  .readable = arguments.paths("read-dir"),
                                  .allowed_secrets = arguments.paths("allow-secret")},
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

constexpr Command verbs[]{
    {.name = "status",
     .summary =
         "try each guarantee on stand-ins, and print which hold here; exit 1 if no sandbox is possible",
     .syntax = {.usage = "sandbox status [--json]", .options = status_options},
     .run = print_status},
    {.name = "run",
     .summary = "run a command in the sandbox, and exit with its status (3 if no sandbox is possible)",
     .syntax = {.usage = "sandbox run [OPTION...] -- COMMAND [ARGUMENT...]",
                .options = run_options,
                .operands = any_operands},
     .run = run_command},
};

}  // namespace

extern const Command sandbox_command{
    .name = "sandbox",
    .summary = "show what the sandbox guarantees here, or run a command in it",
    .syntax =
        {.description =
             R"(The sandbox confines the agent's shell, and any command that you give it. A command's input and
output pass through unchanged. It can read all but secrets, and at each level:
  read    write only in $TMPDIR
  low     also write the workspace, except .zero and git's hooks and config
  medium  also reach the network
  high    also reach the host's Unix sockets)",
         .examples = "zero sandbox status\nzero sandbox run --auto low -- make test\n"
                     "zero sandbox run --auto medium --env NPM_TOKEN -C web -- npm ci"},
    .verbs = verbs,
};

}  // namespace zero::cmd
