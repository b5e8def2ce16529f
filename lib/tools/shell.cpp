#include "tools/shell.hpp"

#include <unistd.h>

namespace zero::tools {
namespace {

constexpr size_t max_command_output = 128 * MiB;

struct OutputFlood : std::exception {};

}  // namespace

std::optional<std::string> find_interpreter() {
  for (const char* path : {"/bin/bash", "/usr/bin/bash", "/run/current-system/sw/bin/bash", "/bin/sh"}) {
    if (access(path, X_OK) == 0) return path;
  }
  return std::nullopt;
}

Strings prepare_script(const std::string& script) {
  if (contains(script, std::string_view("\0", 1))) throw Error("a command cannot hold a NUL character");
  const std::optional<std::string> interpreter = find_interpreter();
  if (!interpreter) throw Error("this host has no /bin/sh");
  return {*interpreter, "-c", script};
}

ToolOutput result_of(const Excerpt& excerpt, ShellOutcome outcome, bool failed) {
  ToolOutput output{
      .text = excerpt.text, .failed = failed, .truncated = excerpt.truncated, .obstacles = outcome.obstacles};
  if (outcome.status > 0)
    outcome.notes.insert(outcome.notes.begin(), concat("exit status ", *outcome.status));
  if (output.text.empty() && outcome.notes.empty()) outcome.notes.emplace_back("no output");
  for (const std::string& note : outcome.notes) output.add_note(note);
  return output;
}

CommandResult run_script(Context& context, Shell& shell, const std::string& script, const Path& directory,
                         Duration timeout) {
  return run_program(context, shell, prepare_script(script), directory, timeout);
}

CommandResult run_program(Context& context, Shell& shell, const Strings& arguments, const Path& directory,
                          Duration timeout, std::string_view input) {
  Spool spool(context, "output", context.max_output / 2);
  const auto take = [&](std::string_view bytes) {
    spool.add(bytes);
    if (spool.size() > max_command_output) throw OutputFlood();
  };
  ShellOutcome outcome;
  try {
    outcome =
        shell.run(arguments, directory,
                  {.input = input, .on_output = take, .deadline = os::Deadline::after_unless_zero(timeout)});
    outcome.timed_out = !outcome.status;
    if (outcome.timed_out) outcome.notes.push_back("ended after " + format_duration(timeout));
  } catch (const OutputFlood&) {
    outcome.notes.push_back(concat("ended after it printed ", max_command_output / MiB, " MiB"));
  }
  return {outcome, result_of(spool.finish(), outcome, outcome.status != 0)};
}

}  // namespace zero::tools
