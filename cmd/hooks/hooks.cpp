#include "verbs.hpp"

namespace zero::cmd {
namespace {

constexpr Option user_option{"user", 0, "", "your own hooks.json, not the project's"};

constexpr Option list_options[]{cwd_option, json_option};
constexpr Option change_options[]{user_option, cwd_option, json_option};
constexpr Option add_options[]{
    {"event", 0, "EVENT", "when it runs",
     "sessionStart userPromptSubmit beforeTool afterTool toolFailure specialistStart specialistStop stop "
     "sessionEnd"},
    {"command", 0, "COMMAND", "the program; with no --arg, it may be a line for sh"},
    {"arg", 0, "TEXT...", "an argument, passed as it is"},
    {"matcher", 0, "TOOLS", "only for these tools: bash, 'Edit|Write', 'mcp_*' or a regular expression"},
    {"timeout", 0, "DURATION", "how long it may take (default: 30s)"},
    {"name", 0, "TEXT", "a name to show"},
    {"description", 0, "TEXT", "what it is for"},
    user_option,
    cwd_option,
    json_option,
};
constexpr Option test_options[]{
    {"tool", 0, "NAME", "the tool of the sample call (default: one that the hook matches)"},
    {"args", 0, "JSON", "its arguments"},
    {"text", 0, "TEXT", "the sample prompt, tool result or answer"},
    {"user", 0, "", "your own hook, if the project has one with the same id"},
    cwd_option,
    json_option,
};
constexpr Option log_options[]{{"limit", 'n', "N", "how many executions to show (default: 20)"}, json_option};

constexpr Command verbs[]{
    {.name = "list",
     .summary = "list the hooks, and what is wrong with them (the default)",
     .syntax = {.usage = "hooks list [OPTION...]", .options = list_options},
     .run = hook_verbs::list},
    {.name = "add",
     .summary = "add a hook, or replace the one with this id, and trust it",
     .syntax = {.usage = "hooks add ID --event EVENT --command COMMAND [OPTION...]",
                .options = add_options,
                .operands = {1, 1}},
     .run = hook_verbs::add},
    {.name = "remove",
     .summary = "remove a hook (also: rm)",
     .syntax = {.usage = "hooks remove ID [OPTION...]", .options = change_options, .operands = {1, 1}},
     .run = hook_verbs::remove,
     .alias = "rm"},
    {.name = "enable",
     .summary = "turn a hook on",
     .syntax = {.usage = "hooks enable ID [OPTION...]", .options = change_options, .operands = {1, 1}},
     .run = hook_verbs::enable},
    {.name = "disable",
     .summary = "turn a hook off, and keep it",
     .syntax = {.usage = "hooks disable ID [OPTION...]", .options = change_options, .operands = {1, 1}},
     .run = hook_verbs::disable},
    {.name = "test",
     .summary = "run a hook on a sample event and show its decision; exit 1 unless it allows",
     .syntax = {.usage = "hooks test ID [OPTION...]", .options = test_options, .operands = {1, 1}},
     .run = hook_verbs::test},
    {.name = "log",
     .summary = "show the latest executions of all hooks, or of one",
     .syntax = {.usage = "hooks log [ID] [OPTION...]", .options = log_options, .operands = {0, 1}},
     .run = hook_verbs::log},
};

}  // namespace

extern const Command hooks_command{
    .name = "hooks",
    .summary = "run your own commands around an agent's steps",
    .syntax =
        {.description =
             R"(A hook is your command, run outside the sandbox and without provider keys, with the event as JSON on
stdin. Hooks are in ~/.config/zero/hooks.json and a trusted project's .zero/hooks.json; either may also
be in the format of Claude Code and Codex.

  sessionStart      the run has begun
  userPromptSubmit  a non-zero exit blocks the prompt (exit 5); else stdout is added to it
  beforeTool        a non-zero exit, a crash or a timeout blocks the call, and the model reads stderr
  afterTool         what it prints is added to the result
  toolFailure       the same, only after a call that failed
  specialistStart   a Task is about to start
  specialistStop    however it ends, with its answer and exit status
  stop              a non-zero exit sends the agent back to work, at most 5 times (then exit 4)
  sessionEnd        however the run ends, with its answer and exit status

To decide in JSON, print {"decision": "block", "reason": "..."} or {"updatedInput": {...}} and exit 0.)",
         .examples =
             R"(zero hooks add no-push --event beforeTool --matcher bash --command '! grep -q "git push"'
zero hooks test no-push --args '{"command": "git push"}'
zero hooks add tests --event stop --timeout 10m --command 'zero sandbox run --auto low -- make test'
zero hooks add report --user --event sessionEnd --command 'jq -r .answer | mail -s zero root'
zero hooks log)"},
    .verbs = verbs,
    .default_verb = "list",
};

}  // namespace zero::cmd
