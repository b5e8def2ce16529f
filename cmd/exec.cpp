#include "run/exec.hpp"

#include <algorithm>

#include "command.hpp"
#include "exec.hpp"
#include "session/store.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr Option options[]{
  {"prompt",           'p', "TEXT...",  "a piece of the prompt, after those given as arguments"},
  {"file",             'f', "FILE",     "add this file's text to the prompt"},
  {"image",            0,   "FILE...",  "attach a PNG, JPEG, GIF or WebP image"},
  {"no-stdin",         'n', "",         "don't read stdin"},
  {"untrusted-input",  0,   "",         "stdin is from an outsider: screen it and mark it"},
  {"input-format",     'i', "FORMAT",   "text (default) or stream-json"},
  {"interactive",      0,   "",         "with -i and -o stream-json: stay open, take each\nmessage as a turn, and ask for what the level lacks"},
  {"system",           0,   "TEXT",     "add to the system prompt"},
  {"agent",            0,   "NAME",     "be this specialist; see zero specialist"},
  {"cwd",              'C', "DIR",      "the workspace, where relative paths start\n(default: the current folder)"},

  {"output-format",    'o', "FORMAT",   "text (default), json or stream-json"},
  {"output-schema",    0,   "FILE",     "the answer must be JSON that fits this schema"},
  {"verify",           0,   "COMMAND",  "go on until COMMAND passes; it decides the status"},
  {"verbose",          'v', "",         "show progress on stderr, as on a terminal"},

  {"model",            'm', "MODEL",    "a model's id or alias; see zero models"},
  {"provider",         0,   "NAME",     "see zero providers"},
  {"reasoning-effort", 'r', "EFFORT",   "none, minimal, low, medium, high, xhigh or max"},
  {"replay",           0,   "FILE|ID",  "play a file of turns in place of a model; or a\nsession's, and report the results that differ"},

  {"resume",           0,   "[ID]",     "go on with a session (default: this workspace's\nlatest); with no prompt, finish its task"},
  {"continue",         0,   "",         "the same as --resume with no ID"},
  {"fork",             0,   "ID",       "go on with a copy of a session"},
  {"init-session-id",  0,   "ID",       "the new session's id"},
  {"session-title",    0,   "TEXT",     "(default: the start of the prompt)"},
  {"no-session",       0,   "",         "record the spend only: no resume, and no undo"},
  {"job",              0,   "NAME",     "a label on the session and its spend"},
  {"tag",              0,   "TEXT",     "a label on the session"},
  {"calling-session-id", 0, "ID",       "record the session as a child of this one"},
  {"calling-tool-use-id", 0, "ID",      "the call that it is the child of"},
  {"depth",            0,   "N",        "how many agents stand above it"},
  {"worktree",         'w', "[NAME]",   "work in a git worktree, on the branch zero/NAME"},
  {"worktree-dir",     0,   "DIR",      "where worktrees go (default:\n~/.local/state/zero/worktrees)"},

  {"auto",             0,   "LEVEL",    "read (default): change nothing\nlow: also write the workspace\n"
                                        "medium: also use the network\nhigh: also destructive commands, host sockets"},
  {"add-dir",          0,   "DIR...",   "another folder that counts as the workspace"},
  {"read-dir",         0,   "DIR...",   "another folder that the file tools may read"},
  {"allow-secret",     0,   "FILE...",  "let this secret file through"},
  {"env",              0,   "NAME...",  "pass this variable on to commands"},
  {"allow",            0,   "TOOL...",  "allow a tool whatever the level; * matches many"},
  {"allow-host",       0,   "HOST...",  "let web_fetch reach this private HOST or HOST:PORT"},
  {"deny",             0,   "TOOL...",  "forbid a tool; this wins over --allow"},
  {"enabled-tools",    0,   "LIST...",  "offer only these tools (commas or spaces between)"},
  {"disabled-tools",   0,   "LIST...",  "offer all but these"},
  {"list-tools",       0,   "",         "list the tools that would be offered, and exit"},
  {"trust-project",    0,   "",         "for this run, as if you had run zero trust"},
  {"project",          0,   "DIR",      "take config, trust and extensions from DIR, as\nfor a worktree of it (default: the workspace)"},
  {"impersonal",       0,   "",         "for another person's task: leave out your ZERO.md,\nand the write roots of your config"},
  {"skip-permissions-unsafe", 0, "",    "turn the sandbox off; the level defaults to high"},

  {"max-turns",        0,   "N",        "stop after N model turns (default 80)"},
  {"max-tokens",       0,   "N",        "the run's budget of tokens, in and out"},
  {"max-cost",         0,   "DOLLARS",  "the run's budget of money"},
  {"budget-daily",     0,   "DOLLARS",  "a cap on today's runs together: those of --job,\nor else all"},
  {"timeout",          0,   "DURATION", "such as 90s or 15m (default 1h; 0 for none)"},
  {"max-retries",      0,   "N",        "for each request to the model (default 5)"},
};

constexpr std::pair<std::string_view, std::string_view> lacking[]{
  {"--mode",                  "use -m, -r and --max-turns"},
  {"--exec-profile",          "use -r and --max-turns"},
  {"--profile",               "leave it out"},
  {"--permission-mode",       "use --auto"},
  {"--plan",                  "the default level changes nothing"},
  {"--use-spec",              "ask for a spec in the prompt"},
  {"--spec-model",            "use -m"},
  {"--spec-reasoning-effort", "use -r"},
  {"--self-correct",          "use --verify COMMAND"},
  {"--allow-escalation",      "choose the model with -m"},
  {"--no-completion-gate",    "test for exit status 4 in your script"},
  {"--notify",                "act on the exit status in your script"},
  {"--no-notify",             "leave it out"},
  {"--trace",                 "use -o stream-json, or read the session log"},
};

constexpr std::pair<std::string_view, std::string_view> conflicts[]{
  {"replay", "model"}, {"replay", "provider"}, {"replay", "reasoning-effort"},
  {"replay", "max-cost"}, {"replay", "max-tokens"}, {"replay", "max-retries"}, {"replay", "budget-daily"},
  {"no-stdin", "untrusted-input"}, {"project", "worktree"},
  {"interactive", "file"}, {"interactive", "image"}, {"interactive", "no-stdin"}, {"interactive", "list-tools"},
  {"resume", "continue"}, {"resume", "fork"}, {"continue", "fork"}, {"fork", "worktree"},
  {"resume", "init-session-id"}, {"continue", "init-session-id"},
  {"no-session", "resume"}, {"no-session", "continue"}, {"no-session", "fork"}, {"no-session", "init-session-id"},
  {"no-session", "session-title"}, {"no-session", "tag"}, {"no-session", "calling-session-id"},
};

constexpr std::pair<std::string_view, std::string_view> prerequisites[]{
  {"worktree-dir", "worktree"}, {"calling-tool-use-id", "calling-session-id"},
};
// clang-format on

std::optional<run::OutputFormat> parse_output_format(std::string_view name) {
  if (name == "text") return run::OutputFormat::text;
  if (name == "json") return run::OutputFormat::json;
  return name == "stream-json" || name == "debug" ? std::optional(run::OutputFormat::stream_json)
                                                  : std::nullopt;
}

std::optional<bool> parse_is_stream(std::string_view name) {
  return name == "text" || name == "stream-json" ? std::optional(name != "text") : std::nullopt;
}

Strings tool_names(const Arguments& arguments, std::string_view option) {
  return split(join(arguments.values(option), ","), ", ");
}

std::optional<std::string> parse_id(const std::string& text) {
  return session::is_valid_id(text) ? std::optional(text) : std::nullopt;
}

/// The value of --resume or --worktree, unless it can't be a name, and so is the prompt that came next.
std::string name_after(const Arguments& arguments, std::string_view option) {
  return parse_id(arguments.value(option).value_or("")).value_or("");
}

run::SessionOptions session_options(const Arguments& arguments) {
  using Start = run::SessionOptions::Start;
  const auto id = [&](std::string_view option) {
    return arguments.parsed(option, parse_id, "up to 128 letters, digits, - and _").value_or("");
  };
  const auto text = [&](std::string_view option) { return arguments.value(option).value_or(""); };
  const bool resumes = arguments.has("resume") || arguments.has("continue");
  return {.start = arguments.has("fork") ? Start::forked
                   : resumes             ? Start::resumed
                                         : Start::anew,
          .earlier = resumes ? name_after(arguments, "resume") : id("fork"),
          .id = id("init-session-id"),
          .recorded = !arguments.has("no-session"),
          .title = text("session-title"),
          .job = text("job"),
          .tag = text("tag"),
          .calling_session = id("calling-session-id"),
          .calling_call = text("calling-tool-use-id"),
          .depth = arguments.count("depth", 0).value_or(0)};
}

std::optional<run::WorktreeOptions> worktree_options(const Arguments& arguments) {
  if (!arguments.has("worktree")) return std::nullopt;
  return run::WorktreeOptions{name_after(arguments, "worktree"), arguments.value("worktree-dir")};
}

run::InputOptions input_options(const Arguments& arguments) {
  Strings pieces = arguments.operands();
  for (const char* option : {"resume", "worktree"}) {
    const std::string next = arguments.value(option).value_or("");
    if (next == name_after(arguments, option)) continue;
    if (!contains(next, " "))
      throw Error(Exit::usage, concat("--", option, " takes letters, digits, - and _, not '", next,
                                      "'; put -- before a prompt"));
    pieces.insert(pieces.begin(), next);
  }
  // "-" is the usual way to say that the prompt is on stdin, which is read anyway.
  std::erase(pieces, "-");
  for (std::string& piece : arguments.values("prompt")) pieces.push_back(std::move(piece));
  run::InputOptions input{
      .prompt = join(pieces, " "),
      .file = arguments.value("file"),
      .images = arguments.paths("image"),
      .read_stdin = !arguments.has("no-stdin"),
      .stream_json = arguments.parsed("input-format", parse_is_stream, "text or stream-json").value_or(false),
      .untrusted = arguments.has("untrusted-input"),
      .interactive = arguments.has("interactive")};
  if (input.stream_json && !input.prompt.empty()) {
    throw Error(Exit::usage, "with -i stream-json the prompt comes from stdin or -f, not from arguments");
  }
  return input;
}

void check_combinations(const Arguments& arguments, const run::Options& given) {
  for (const auto& [one, other] : conflicts) {
    if (arguments.has(one) && arguments.has(other))
      throw Error(Exit::usage, concat("--", other, " cannot be used with --", one));
  }
  for (const auto& [one, other] : prerequisites) {
    if (arguments.has(one) && !arguments.has(other))
      throw Error(Exit::usage, concat("--", one, " needs --", other));
  }
  if (given.input.interactive && !(given.input.stream_json && given.output == run::OutputFormat::stream_json))
    throw Error(Exit::usage,
                "--interactive needs -i stream-json and -o stream-json; on a terminal, use zero chat");
  if (given.verify && trim(*given.verify).empty()) throw Error(Exit::usage, "--verify needs a command");
  for (const std::string& name : given.enabled_tools.value_or(Strings())) {
    if (std::ranges::find(given.disabled_tools, name) != given.disabled_tools.end()) {
      throw Error(Exit::usage, name + " is in both --enabled-tools and --disabled-tools");
    }
  }
}

run::Options options_given(const Arguments& arguments) {
  run::Options given{
      .input = input_options(arguments),
      .system = arguments.value("system").value_or(""),
      .output = arguments.parsed("output-format", parse_output_format, "text, json or stream-json")
                    .value_or(run::OutputFormat::text),
      .verbose = arguments.has("verbose"),
      .list_tools = arguments.has("list-tools"),
      .provider = arguments.value("provider"),
      .model = arguments.value("model"),
      .effort = arguments.parsed("reasoning-effort", parse_effort,
                                 "none, minimal, low, medium, high, xhigh or max"),
      .replay = arguments.value("replay"),
      .session = session_options(arguments),
      .bounds = {arguments.value("cwd").value_or("."), arguments.paths("add-dir"),
                 arguments.paths("read-dir"), arguments.paths("allow-secret")},
      .names_folder = arguments.has("cwd"),
      .worktree = worktree_options(arguments),
      .project = arguments.has("project")
                     ? std::optional(workspace::existing_folder(arguments.paths("project").front()))
                     : std::nullopt,
      .level = arguments.parsed("auto", parse_level, "read, low, medium or high"),
      .unsafe = arguments.has("skip-permissions-unsafe"),
      .trust_project = arguments.has("trust-project"),
      .impersonal = arguments.has("impersonal"),
      .allow = tool_names(arguments, "allow"),
      .allowed_hosts = arguments.values("allow-host"),
      .deny = tool_names(arguments, "deny"),
      .enabled_tools = arguments.has("enabled-tools") ? std::optional(tool_names(arguments, "enabled-tools"))
                                                      : std::nullopt,
      .disabled_tools = tool_names(arguments, "disabled-tools"),
      .passed_variables = arguments.values("env"),
      .output_schema = arguments.value("output-schema"),
      .verify = arguments.value("verify"),
      .max_turns = arguments.count("max-turns", 1),
      .max_retries = arguments.count("max-retries", 0),
      .timeout =
          arguments.duration("timeout").value_or(arguments.has("interactive") ? 0ms : run::Options().timeout),
      .caps = {arguments.count("max-tokens", 1),
               arguments.parsed("max-cost", Money::parse, "an amount of dollars such as 0.50")},
      .daily_budget = arguments.parsed("budget-daily", Money::parse, "an amount of dollars such as 5"),
      .agent = {arguments.value("agent").value_or("")},
  };
  check_combinations(arguments, given);
  return given;
}

Exit exec(const Arguments& arguments, const os::Environment& environment) {
  return run::exec(options_given(arguments), environment);
}

/// The command line didn't parse, so the format is picked out of it by hand.
void report_usage_failure(const Strings& words, const Failure& failure) {
  const std::string line = concat(" ", join({words.begin(), std::ranges::find(words, "--")}, " "), " ");
  for (const char* format : {"json", "stream-json", "debug"}) {
    const auto is_given = [&](const char* flag) { return contains(line, concat(" ", flag, format, " ")); };
    if (std::ranges::any_of(std::array{"-o", "-o ", "--output-format ", "--output-format="}, is_given)) {
      return run::report_usage_failure(*parse_output_format(format), failure);
    }
  }
}

}  // namespace

extern const Command exec_command{
    .name = "exec",
    .summary = "run an agent on a task, and print its answer",
    .syntax =
        {.usage = "exec [OPTION...] [PROMPT...]",
         .description =
             R"(Runs an agent on a task. Piped stdin joins the prompt. stdout gets the final answer alone.
A prompt such as "/review HEAD~1" stands for a command file; see zero commands.

Exit status: 0 done, 1 I/O failure, 2 wrong usage, 3 provider or set-up fault, 4 incomplete,
5 needed a permission, 6 out of budget or time, 75 try later, 128+n signal n.)",
         .options = options,
         .examples = R"(git diff | zero exec "review this"
zero exec --auto low --verify "make test" "fix the failing test"
journalctl -b | zero exec --max-cost 0.10 "why did the backup fail?"
zero exec --continue "now add a test for it"
zero exec -n --output-schema todo.json "list the TODO comments" | jq .)",
         .operands = any_operands,
         .lacking = lacking},
    .run = exec,
    .on_usage_failure = report_usage_failure,
};

run::Options parse_exec_options(const Strings& words) {
  return options_given(Arguments(exec_command.syntax, words));
}

}  // namespace zero::cmd
