#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>

#include "base/path.hpp"
#include "broker/programs.hpp"
#include "command.hpp"
#include "os/signals.hpp"
#include "os/stdio.hpp"
#include "sandbox/stub.hpp"

namespace zero::cmd {

extern const Command approvals_command;
extern const Command auth_command;
extern const Command chat_command;
extern const Command commands_command;
extern const Command completions_command;
extern const Command config_command;
extern const Command context_command;
extern const Command credential_command;
extern const Command cron_command;
extern const Command daemon_command;
extern const Command doctor_command;
extern const Command exec_command;
extern const Command gateway_command;
extern const Command hatch_install_command;
extern const Command hooks_command;
extern const Command install_command;
extern const Command map_command;
extern const Command mcp_command;
extern const Command metrics_command;
extern const Command models_command;
extern const Command plugins_command;
extern const Command providers_command;
extern const Command redact_command;
extern const Command sandbox_command;
extern const Command scan_command;
extern const Command serve_command;
extern const Command sessions_command;
extern const Command skills_command;
extern const Command spec_command;
extern const Command specialist_command;
extern const Command swarm_command;
extern const Command trust_command;
extern const Command usage_command;
extern const Command version_command;

namespace {

struct CommandGroup {
  std::string_view title;
  std::initializer_list<const Command*> commands;
};

const CommandGroup command_groups[]{
    {"Run an agent", {&exec_command, &chat_command, &map_command}},
    {"See what it did",
     {&sessions_command, &usage_command, &metrics_command, &swarm_command, &context_command}},
    {"Run it on a server", {&cron_command, &daemon_command, &gateway_command, &hatch_install_command}},
    {"Extend it",
     {&mcp_command, &serve_command, &hooks_command, &specialist_command, &skills_command, &commands_command,
      &plugins_command}},
    {"Keep it safe",
     {&approvals_command, &spec_command, &sandbox_command, &trust_command, &redact_command, &scan_command}},
    {"Set it up",
     {&doctor_command, &credential_command, &auth_command, &providers_command, &models_command,
      &config_command, &completions_command, &install_command, &version_command}},
};

constexpr std::string_view commands_we_lack =
    " acp backends changes eval init repo-info repo-map search setup tools update "
    "upgrade verify worktrees ";

const Command& find_command(const std::vector<const Command*>& among, std::string_view name,
                            std::string_view kind) {
  Strings names;
  for (const Command* command : among) {
    if (command->name == name || (!name.empty() && command->alias == name)) return *command;
    names.emplace_back(command->name);
  }
  const std::string hint = spelling_hint(name, names);
  throw Error(Exit::usage,
              concat(name.empty() ? concat("no ", kind, " given") : concat("unknown ", kind, " '", name, "'"),
                     hint.empty() ? concat("; the ", kind, "s are ", join(names, ", ")) : hint));
}

std::string overview() {
  std::string text =
      "Usage: zero COMMAND [OPTION...]\n\nRuns an AI agent unattended: in a pipeline, on a server, from "
      "cron.\n";
  for (const CommandGroup& group : command_groups) {
    text += concat("\n", group.title, ":\n");
    for (const Command* command : group.commands)
      text +=
          concat("  ", command->name, std::string(15 - command->name.size(), ' '), command->summary, "\n");
  }
  return text + R"(
Set one key, such as OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, and then:
  zero
  git diff | zero exec "review this"
  zero exec --auto low "fix the failing test"

"zero COMMAND --help" describes a command in full.
)";
}

/// Puts the command first, however it was given: by the name of a link, by a flag, or as "help COMMAND".
Strings with_command_first(std::string_view program, Strings words) {
  const std::string name = Path(program).filename();
  const auto links_to = [&](const Command* command) { return name == concat(link_prefix, command->name); };
  if (std::ranges::any_of(all_commands(), links_to)) {
    words.insert(words.begin(), name.substr(link_prefix.size()));
  } else if (words.empty() && os::is_terminal(STDIN_FILENO) && os::is_terminal(STDOUT_FILENO)) {
    words.emplace_back("chat");
  } else if (words.empty()) {
    throw Error(Exit::usage, "no command given; try: zero exec \"your task\", or zero --help");
  } else if (words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
    words.erase(words.begin());
    if (!words.empty()) words.emplace_back("--help");
  } else if (words[0] == "--version" || (words[0] == "-v" && words.size() == 1)) {
    words[0] = "version";
  } else if (words[0] == "--install") {
    words[0] = "install";
  } else if (words[0].starts_with('-')) {
    words.insert(words.begin(), "exec");
  }
  return words;
}

Exit print(const std::string& help) {
  os::print(help);
  return Exit::done;
}

Exit run(const Command& command, const Strings& words) {
  try {
    const Arguments arguments(command.syntax, words);
    const os::Environment environment = os::Environment::of_this_process();
    os::note_journal(environment.get("JOURNAL_STREAM"));
    return arguments.has("help") ? print(help_text(command)) : command.run(arguments, environment);
  } catch (const Error& error) {
    if (command.on_usage_failure) command.on_usage_failure(words, error);
    throw;
  }
}

Exit run_verb(const Command& command, const Strings& words) {
  if (command.verbs.empty()) return run(command, words);
  if (!words.empty() && (words[0] == "--help" || words[0] == "-h")) return print(help_text(command));
  std::vector<const Command*> verbs;
  for (const Command& verb : command.verbs) verbs.push_back(&verb);
  const bool named = !words.empty() && !words[0].starts_with('-');
  return run_verb(find_command(verbs, named ? words[0] : command.default_verb, "verb"),
                  {words.begin() + (named ? 1 : 0), words.end()});
}

Exit dispatch(std::string_view program, const Strings& given) {
  const Strings words = with_command_first(program, given);
  if (words.empty()) return print(overview());
  if (contains(commands_we_lack, concat(" ", words[0], " ")))
    throw Error(Exit::usage,
                words[0] + " is a command of the Go program that this zero lacks; see zero --help");
  const Command& command = find_command(all_commands(), words[0], "command");
  const Strings rest(words.begin() + 1, words.end());
  if (rest == Strings{"help"}) return print(help_text(command));
  return run_verb(command, rest);
}

Exit report(Exit exit, std::string_view message) {
  try {
    if (!message.empty()) os::print_note(concat("zero: ", message), os::Style::error);
  } catch (const Stop&) {
    // stderr is closed, but the exit status still reports the failure.
  }
  return exit;
}

}  // namespace

std::vector<const Command*> all_commands() {
  std::vector<const Command*> commands;
  for (const CommandGroup& group : command_groups) commands.insert(commands.end(), group.commands);
  return commands;
}

}  // namespace zero::cmd

int main(int argc, char** argv) {
  using namespace zero;
  if (argc == 2 && argv[0] == std::string_view(broker::stub_name)) return sandbox::serve_as_stub(argv[1]);
  // The kernel names a process after its file, which for zero's own children is "exe".
  if (argc > 0 && argv[0] == std::string_view("zero")) prctl(PR_SET_NAME, "zero");
  os::secure_standard_descriptors();
  os::install_signal_handlers();
  try {
    return static_cast<int>(
        cmd::dispatch(argc > 0 ? argv[0] : "zero", Strings(argv + (argc > 0), argv + argc)));
  } catch (const Failure& failure) {
    return static_cast<int>(cmd::report(failure.exit(), failure.what()));
  } catch (const std::exception& error) {
    return static_cast<int>(cmd::report(Exit::failure, concat("internal error: ", error.what())));
  }
}
