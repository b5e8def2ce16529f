#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/path.hpp"
#include "command.hpp"
#include "os/signals.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {

extern const Command chat_command;
extern const Command commands_command;
extern const Command completions_command;
extern const Command config_command;
extern const Command credential_command;
extern const Command cron_command;
extern const Command doctor_command;
extern const Command exec_command;
extern const Command gateway_command;
extern const Command hatch_install_command;
extern const Command hooks_command;
extern const Command install_command;
extern const Command map_command;
extern const Command mcp_command;
extern const Command models_command;
extern const Command plugins_command;
extern const Command providers_command;
extern const Command redact_command;
extern const Command sandbox_command;
extern const Command scan_command;
extern const Command serve_command;
extern const Command sessions_command;
extern const Command skills_command;
extern const Command specialist_command;
extern const Command trust_command;
extern const Command usage_command;
extern const Command version_command;

namespace {

constexpr std::array commands{
    &exec_command,       &chat_command,          &map_command,      &sessions_command,  &usage_command,
    &cron_command,       &hooks_command,         &mcp_command,      &serve_command,     &scan_command,
    &specialist_command, &skills_command,        &commands_command, &plugins_command,   &credential_command,
    &gateway_command,    &hatch_install_command, &doctor_command,   &providers_command, &models_command,
    &config_command,     &sandbox_command,       &redact_command,   &trust_command,     &completions_command,
    &install_command,    &version_command,
};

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
      "cron.\n\n"
      "Commands:\n";
  for (const Command* command : commands) {
    text += concat("  ", command->name, std::string(15 - command->name.size(), ' '), command->summary, "\n");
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
  if (std::ranges::any_of(commands, links_to)) {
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
    return arguments.has("help") ? print(help_text(command))
                                 : command.run(arguments, os::Environment::of_this_process());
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
  const Command& command = find_command({commands.begin(), commands.end()}, words[0], "command");
  const Strings rest(words.begin() + 1, words.end());
  if (rest == Strings{"help"}) return print(help_text(command));
  return run_verb(command, rest);
}

Exit report(Exit exit, std::string_view message) {
  try {
    if (!message.empty()) os::print_note(concat("zero: ", message));
  } catch (const Stop&) {
    // Nobody is reading stderr; the status still tells.
  }
  return exit;
}

}  // namespace

std::span<const Command* const> all_commands() {
  return commands;
}

}  // namespace zero::cmd

int main(int argc, char** argv) {
  using namespace zero;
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
