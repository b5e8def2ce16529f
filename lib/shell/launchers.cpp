#include "shell/launchers.hpp"

#include <algorithm>
#include <array>

#include "shell/marks.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {
namespace {

struct Wrapper {
  std::string_view programs;
  std::string_view valued_options;
  size_t own_operands = 0;
  std::string_view directory_options;
  std::string_view options_that_run_nothing;
  std::string_view shell_options;  ///< with these and no command, it starts a shell
};
constexpr std::array<Wrapper, 12> wrappers{{
    {.programs = "sudo",
     .valued_options = "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
     .directory_options = "-D --chdir",
     .options_that_run_nothing = "-l --list -e --edit",
     .shell_options = "-s --shell -i --login"},
    {.programs = "doas", .valued_options = "-u -C", .shell_options = "-s"},
    {.programs = "env", .valued_options = "-u --unset -C --chdir", .directory_options = "-C --chdir"},
    {.programs = "command", .options_that_run_nothing = "-v -V"},
    {.programs = "builtin nohup setsid busybox toybox"},
    {.programs = "exec", .valued_options = "-a"},
    {.programs = "nice ionice", .valued_options = "-n --adjustment -c --class --classdata"},
    {.programs = "time", .valued_options = "-f --format -o --output"},
    {.programs = "timeout", .valued_options = "-k --kill-after -s --signal", .own_operands = 1},
    {.programs = "flock", .valued_options = "-w --timeout -E", .own_operands = 1},
    {.programs = "stdbuf", .valued_options = "-i -o -e"},
    {.programs = "xargs",
     .valued_options = "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"},
}};

Strings add_input_words(Strings command, const GetoptArguments& xargs, std::string_view input) {
  if (command.empty()) return command;
  const Strings items = split(input, " \t\n");
  const std::string placeholder = xargs.value("-I").value_or("");
  if (!placeholder.empty()) return substitute(command, placeholder, items);
  command.insert(command.end(), items.begin(), items.end());
  return command;
}

LaunchedCommand split_env_string(std::string_view text, Words more) {
  LaunchedCommand launch{.words = split(concat("env ", text), " \t")};
  launch.words.insert(launch.words.end(), more.begin(), more.end());
  return launch;
}

}  // namespace

std::optional<LaunchedCommand> unwrap(std::string_view program, Words words, std::string_view input) {
  const auto* wrapper = std::ranges::find_if(
      wrappers, [&](const Wrapper& entry) { return is_one_of(program, entry.programs); });
  if (wrapper == wrappers.end()) return std::nullopt;
  if (program == "env" && words.size() > 1 && words[0] == "-S")
    return split_env_string(words[1], after(words, 2));
  const GetoptArguments arguments(words, wrapper->valued_options, GetoptArguments::Options::first);
  if (arguments.has(wrapper->options_that_run_nothing)) return LaunchedCommand{};

  Words command = after(arguments.operands(), wrapper->own_operands);
  const Words settings =
      take_while(command, [](const std::string& word) { return word == "-" || is_assignment(word); });
  LaunchedCommand launch{.words = {command.begin(), command.end()},
                         .assignments = {settings.begin(), settings.end()},
                         .directory = arguments.value(wrapper->directory_options)};
  if (program == "xargs") launch.words = add_input_words(std::move(launch.words), arguments, input);
  if (launch.words.empty() && arguments.has(wrapper->shell_options)) launch.words = {"sh"};
  return launch;
}

bool is_shell(std::string_view program) {
  return is_one_of(program, "sh bash dash ash ksh zsh");
}

ShellScript script_of_shell(Words words, std::string_view input) {
  const GetoptArguments arguments(words, "-o -O --rcfile --init-file", GetoptArguments::Options::first);
  if (arguments.has("-n --version --help")) return {};
  const Strings& operands = arguments.operands();
  const auto operands_after = [&](size_t count) {
    return Strings(after(operands, count).begin(), Words(operands).end());
  };
  if (arguments.has("-c")) return {operands.empty() ? "" : operands[0], operands_after(2)};
  if (operands.empty() || arguments.has("-s")) return {std::string(input), operands, true};
  if (is_one_of(operands[0], "- /dev/stdin")) return {std::string(input), operands_after(1), true};
  return {std::string(operands[0] == mark::download ? mark::download : mark::unknown)};
}

}  // namespace zero::shell
