#pragma once

#include <algorithm>
#include "options.hpp"
#include "protocol/effort.hpp"

namespace zero::cmd {

/// Marks a row as one that specialists inherit. Every option that restricts a run, or widens it, must have
/// it.
consteval Option inherited(Option option) {
  option.is_inherited = true;
  return option;
}

// clang-format off
inline constexpr Option exec_options[]{
  {"prompt",           'p', "TEXT...",  "a piece of the prompt; the pieces join in the order given"},
  {"file",             'f', "FILE",     "add this file's text to the prompt"},
  {"image",            0,   "FILE...",  "attach a PNG, JPEG, GIF or WebP image"},
  {"no-stdin",         'n', "",         "don't read stdin"},
  {"untrusted-input",  0,   "",         "stdin is untrusted: scan it for prompt injection"},
  {"fields",           0,   "",         "stdin is a JSON object: put its fields in place\nof each {name} in the prompt"},
  {"input-format",     'i', "FORMAT",   "text (default) or stream-json", "text stream-json"},
  {"interactive",      0,   "",         "with -i and -o stream-json: stay open, take each\nmessage as a turn, and ask for approval when a\ntool call exceeds --auto"},
  {"system",           0,   "TEXT",     "add to the system prompt"},
  {"remember",         0,   "FILE",     "keep the answer and a note of the agent's in FILE,\nand give them to the next run, as untrusted"},
  {"agent",            0,   "NAME",     "run as this specialist; see zero specialist"},
  {"cwd",              'C', "DIR",      "the workspace, where relative paths start\n(default: the current directory)"},

  {"output-format",    'o', "FORMAT",   "text (default), json or stream-json", "text json stream-json"},
  {"output-schema",    0,   "FILE",     "the answer must be JSON that fits this schema"},
  {"verify",           0,   "COMMAND",  "run COMMAND first, and then work until it passes"},
  inherited({"self-correct", 0, "",     "show the model the errors that a language server\nfinds after each edit; --verify defaults to the\nproject's test command"}),
  {"allow-silence",    0,   "",         "the agent may end with nothing to report; then\nnothing is printed"},
  {"verbose",          'v', "",         "show progress on stderr, as on a terminal"},

  {"model",            'm', "MODEL",    "a model's id or alias; see zero models"},
  {"provider",         0,   "NAME",     "see zero providers"},
  {"reasoning-effort", 'r', "EFFORT",   any_effort, efforts},
  inherited({"fallback", 0, "MODEL...", "[PROVIDER/]MODEL takes over in an outage, or when\na quota is used up"}),
  {"escalate-to",      0,   "MODEL...", "[PROVIDER/]MODEL takes over when --verify or the\nschema fails twice, or the run loops"},
  {"allow-escalation", 0,   "",         "let the model ask for a stronger one"},
  inherited({"tier",   0,   "TIER",     "standard (default), or flex: slower, at half the\nprice, where the model has it", "standard flex"}),
  {"replay",           0,   "FILE|ID",  "use scripted turns instead of a model; with a\nsession ID, replay it and report what differs"},

  {"resume",           0,   "[ID]",     "resume a session (default: this workspace's\nlatest); with no prompt, finish its task", HintKind::sessions},
  {"continue",         0,   "",         "the same as --resume with no ID"},
  {"fork",             0,   "ID",       "resume a copy of a session", HintKind::sessions},
  {"init-session-id",  0,   "ID",       "the new session's id"},
  {"session-title",    0,   "TEXT",     "(default: the start of the prompt)"},
  {"no-session",       0,   "",         "record the spend only: no resume, and no undo"},
  {"job",              0,   "NAME",     "a label on the session and its spend"},
  {"tag",              0,   "TEXT",     "a label on the session"},
  {"calling-session-id", 0, "ID",       "record the session as a child of this one", HintKind::sessions},
  {"calling-tool-use-id", 0, "ID",      "the tool call of the parent that started it"},
  {"depth",            0,   "N",        "nesting depth of this sub-agent (set by its parent)"},
  {"member",           0,   "ID",       "its id in its parent's swarm (set by the parent)"},
  {"worktree",         'w', "[NAME]",   "work in a git worktree, on the branch zero/NAME"},
  {"worktree-dir",     0,   "DIR",      "where worktrees go (default:\n~/.local/state/zero/worktrees)"},

  {"auto",             0,   "LEVEL",    "read (default): change nothing\nlow: also write the workspace\n"
                                        "medium: also use the network\nhigh: also destructive commands, host sockets", levels},
  inherited({"add-dir",          0,   "DIR...",   "another directory that counts as the workspace"}),
  inherited({"read-dir",         0,   "DIR...",   "another directory that the file tools may read"}),
  inherited({"protect",          0,   "GLOB...",  "keep these paths read-only, such as the tests"}),
  inherited({"allow-secret",     0,   "PATH...",  "let the agent read this secret file, directory or glob"}),
  inherited({"env",              0,   "NAME...",  "pass this variable on to commands; * matches many"}),
  inherited({"allow",            0,   "TOOL...",  "allow a tool whatever the level; * matches many"}),
  inherited({"allow-host",       0,   "HOST...",  "let web_fetch reach this private HOST or HOST:PORT"}),
  inherited({"deny",             0,   "TOOL...",  "forbid a tool; this wins over --allow"}),
  inherited({"enabled-tools",    0,   "LIST...",  "offer only these tools (commas or spaces between)"}),
  inherited({"disabled-tools",   0,   "LIST...",  "offer all but these"}),
  inherited({"ask",              0,   "TOOL...",  "a call of this tool needs a person's approval; the\nrun ends with status 7 until then"}),
  inherited({"allow-run",        0,   "COMMAND...", "let this command run outside the sandbox; * matches\nwithin a word, and a last * any further words"}),
  inherited({"ask-run",          0,   "COMMAND...", "the same, after a person's approval"}),
  inherited({"deny-run",         0,   "COMMAND...", "forbid this command, whatever grants it"}),
  inherited({"allow-net",        0,   "HOST...",  "let commands reach HOST[:PORT] or *.DOMAIN[:PORT]"}),
  inherited({"allow-socket",     0,   "PATH...",  "let commands use this Unix socket"}),
  inherited({"secret",           0,   "NAME@HOST...", "commands get a stand-in in $NAME, and requests to\nHOST get the real value in their headers"}),
  {"approve",          0,   "ID",       "with --resume: carry out this request first; see\nzero approvals"},
  {"plan",             0,   "",         "only read, and answer with a plan"},
  {"use-spec",         0,   "",         "only read, and hand in a spec; see zero spec"},
  {"spec-model",       0,   "MODEL",    "the model that writes the spec"},
  {"spec-reasoning-effort", 0, "EFFORT", "its reasoning effort", efforts},
  {"list-tools",       0,   "",         "list the tools that would be offered, and exit"},
  inherited({"trust-project",    0,   "",         "for this run, as if you had run zero trust"}),
  {"project",          0,   "DIR",      "take config, trust and extensions from DIR, as\nfor a worktree of it (default: the workspace)"},
  inherited({"impersonal",       0,   "",         "for another person's task: leave out your ZERO.md,\nthe grants of your config, and the view of the host"}),
  inherited({"skip-permissions-unsafe", 0, "",    "turn the sandbox off; the level defaults to high"}),

  inherited({"max-turns",        0,   "N",        "stop after N model turns (default 80)"}),
  {"max-tokens",       0,   "N",        "the run's budget of tokens, in and out"},
  {"max-cost",         0,   "DOLLARS",  "the run's budget of money"},
  inherited({"budget-daily",     0,   "DOLLARS",  "a cap on today's runs together: those of --job,\nor else all"}),
  {"timeout",          0,   "DURATION", "such as 90s or 15m (default 1h; 0 for none)"},
  inherited({"max-memory",       0,   "SIZE",     "for all commands together, such as 2G (default: 80%\nof the host's)"}),
  inherited({"max-processes",    0,   "N",        "their processes and threads (default 8192)"}),
  inherited({"max-temp",         0,   "SIZE",     "their temp files (default: 75% of the free space)"}),
  inherited({"max-retries",      0,   "N",        "retries of each request to the model (default 5)"}),
};
// clang-format on

/// A row for the table of a command that passes the option on to `zero exec`.
consteval Option exec_option(std::string_view name) {
  return *std::ranges::find(exec_options, name, &Option::name);
}

}  // namespace zero::cmd
