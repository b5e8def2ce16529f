#include "tools/shell.hpp"

#include <unistd.h>

#include "tools/spool.hpp"

namespace zero::tools {
namespace {

constexpr size_t max_command_output = 128 * MiB;

struct Flood : std::exception {};

std::string interpreter() {
  for (const char* bash : {"/bin/bash", "/usr/bin/bash", "/run/current-system/sw/bin/bash"}) {
    if (access(bash, X_OK) == 0) return bash;
  }
  return "/bin/sh";
}

}  // namespace

ToolOutput run_script(Context& context, Shell& shell, const std::string& script, const Path& folder,
                      Duration timeout) {
  if (contains(script, std::string_view("\0", 1))) throw Error("a command cannot hold a NUL character");
  context.workspace.secrets().in_roots();  // so that their values are known before any output is masked
  Spool spool(context, "output", context.max_output / 2);
  const auto take = [&](std::string_view bytes) {
    spool.add(bytes);
    if (spool.size() > max_command_output) throw Flood();
  };
  ShellOutcome outcome;
  try {
    outcome = shell.run({interpreter(), "-c", script}, folder,
                        {.on_output = take, .deadline = os::Deadline::after_unless_zero(timeout)});
    if (!outcome.status) outcome.notes.push_back("ended after " + format_duration(timeout));
  } catch (const Flood&) {
    outcome.notes.push_back(concat("ended after it printed ", max_command_output / MiB, " MiB"));
  }
  // It is the command's $TMPDIR, where the model may have put something to read.
  if (context.temp.exists()) context.workspace.allow_reading(context.temp.path());
  const Excerpt excerpt = spool.finish();
  ToolOutput output{.text = excerpt.text, .failed = outcome.status != 0, .truncated = excerpt.truncated};
  if (outcome.status > 0) outcome.notes.push_back(concat("exit status ", *outcome.status));
  if (const std::string hint = output.failed ? shell.hint(output.text) : ""; !hint.empty())
    outcome.notes.push_back(hint);
  if (output.text.empty() && outcome.notes.empty()) outcome.notes.emplace_back("no output");
  for (const std::string& note : outcome.notes) {
    output.text += concat(output.text.empty() || output.text.ends_with('\n') ? "" : "\n", "[", note, "]");
  }
  return output;
}

}  // namespace zero::tools
