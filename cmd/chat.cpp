#include "chat/chat.hpp"

#include "command.hpp"
#include "exec.hpp"
#include "exec_options.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr Option chat_options[]{
  exec_option("model"), exec_option("provider"), exec_option("continue"),
  {"resume",    0, "[ID]",  "resume a session (default: this workspace's\nlatest)", HintKind::sessions},
  {"auto",      0, "LEVEL", "what needs no approval: read (default), low,\nmedium or high", levels},
  cwd_option, exec_option("reasoning-effort"), exec_option("system"),
  exec_option("fallback"), exec_option("escalate-to"), exec_option("allow-escalation"), exec_option("tier"),
  exec_option("add-dir"), exec_option("read-dir"), exec_option("allow-secret"), exec_option("env"),
  exec_option("protect"), exec_option("allow"), exec_option("allow-host"), exec_option("deny"),
  {"ask",     0, "TOOL...",    "ask before each call of this tool"},
  {"ask-run", 0, "COMMAND...", "let this command run outside the sandbox, after\nasking"},
  exec_option("allow-run"), exec_option("deny-run"), exec_option("allow-net"), exec_option("allow-socket"),
  exec_option("secret"), exec_option("max-memory"), exec_option("max-processes"), exec_option("max-temp"),
  exec_option("self-correct"), exec_option("trust-project"), exec_option("skip-permissions-unsafe"),
  {"max-turns",    0, "N",       "model turns for each message (default 80)"},
  {"budget-daily", 0, "DOLLARS", "a cap on today's runs together"},
};
// clang-format on

Exit run_chat(const Arguments& arguments, const os::Environment& environment) {
  child::Flags flags = arguments.passed_on(chat_options);
  const setup::SessionOptions session = parse_exec_options(flags.words()).session;
  // What follows --resume is a message if it can't be an id.
  if (flags.get("resume") && session.earlier.empty()) flags.remove("resume").add_switch("continue");
  chat::converse(flags, std::string(trim(prompt_in(arguments))), environment);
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
         .options = chat_options,
         .examples = "zero\nzero chat --auto low \"fix the failing test\"\nzero chat --continue",
         .operands = any_operands},
    .run = run_chat,
};

}  // namespace zero::cmd
