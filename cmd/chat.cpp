#include "chat/chat.hpp"

#include "command.hpp"
#include "exec.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr Option options[]{
  {"model",            'm', "MODEL",   "a model's id or alias; see zero models"},
  {"provider",         0,   "NAME",    "see zero providers"},
  {"auto",             0,   "LEVEL",   "what needs no approval: read (default), low,\nmedium or high"},
  {"resume",           0,   "[ID]",    "go on with a session (default: this workspace's\nlatest)"},
  {"continue",         0,   "",        "the same as --resume with no ID"},
  // From here on they are passed to every agent as they are.
  cwd_option,
  {"reasoning-effort", 'r', "EFFORT",  "none, minimal, low, medium, high, xhigh or max"},
  {"system",           0,   "TEXT",    "add to the system prompt"},
  {"add-dir",          0,   "DIR...",  "another folder that counts as the workspace"},
  {"read-dir",         0,   "DIR...",  "another folder that the file tools may read"},
  {"allow-secret",     0,   "FILE...", "let this secret file through"},
  {"env",              0,   "NAME...", "pass this variable on to commands"},
  {"allow",            0,   "TOOL...", "allow a tool whatever the level; * matches many"},
  {"allow-host",       0,   "HOST...", "let web_fetch reach this private HOST or HOST:PORT"},
  {"deny",             0,   "TOOL...", "forbid a tool; this wins over --allow"},
  {"trust-project",    0,   "",        "as if you had run zero trust"},
  {"skip-permissions-unsafe", 0, "",   "turn the sandbox off; the level defaults to high"},
  {"max-turns",        0,   "N",       "model turns for each message (default 80)"},
  {"budget-daily",     0,   "DOLLARS", "a cap on today's runs together"},
};
// clang-format on
constexpr size_t own_options = 5;

Strings words_for(const Arguments& arguments, std::span<const Option> among) {
  Strings words;
  for (const Option& option : among) {
    for (const std::string& value : arguments.values(option.name))
      words.push_back(concat("--", option.name, value.empty() ? "" : "=", value));
  }
  return words;
}

Exit run(const Arguments& arguments, const os::Environment& environment) {
  const run::Options checked = parse_exec_options(words_for(arguments, options));
  const bool resumes = checked.session.start == run::SessionOptions::Start::resumed;
  const chat::Wishes wishes{words_for(arguments, std::span(options).subspan(own_options)),
                            checked.provider.value_or(""), checked.model.value_or(""),
                            arguments.value("auto").value_or(""),
                            resumes ? std::optional(checked.session.earlier) : std::nullopt};
  // What follows --resume is a message if it can't be an id.
  const std::string message = concat(checked.input.prompt, " ", join(arguments.operands(), " "));
  chat::converse(wishes, std::string(trim(message)), environment);
  return Exit::done;
}

}  // namespace

extern const Command chat_command{
    .name = "chat",
    .summary = "work with an agent on a terminal (also: zero alone)",
    .syntax =
        {.usage = "chat [OPTION...] [MESSAGE...]",
         .description =
             R"(Talks with an agent, which asks before it does what the level doesn't allow. With no provider set up,
it asks for one. Enter sends, Alt-Enter starts a new line, Tab completes, Ctrl-C cancels the turn, and
Ctrl-D leaves. The commands are /model, /auto, /new, /resume, /rewind, /diff, /compact, /usage, /tools,
/help and /exit, and your own command files.)",
         .options = options,
         .examples = "zero\nzero chat --auto low \"fix the failing test\"\nzero chat --continue",
         .operands = any_operands},
    .run = run,
};

}  // namespace zero::cmd
