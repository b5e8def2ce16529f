#include "run/exec.hpp"

#include <algorithm>

#include "base/size.hpp"
#include "command.hpp"
#include "exec.hpp"
#include "exec_options.hpp"
#include "session/store.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr NamePair lacking[]{
  {"--mode",                  "use -m, -r and --max-turns"},
  {"--exec-profile",          "use -r and --max-turns"},
  {"--profile",               "leave it out"},
  {"--permission-mode",       "use --auto"},
  {"--no-completion-gate",    "test for exit status 4 in your script"},
  {"--notify",                "act on the exit status in your script"},
  {"--no-notify",             "leave it out"},
  {"--trace",                 "use -o stream-json, or read the session log"},
};

constexpr NamePair exec_conflicts[]{
  {"replay", "model"}, {"replay", "provider"}, {"replay", "reasoning-effort"},
  {"replay", "fallback"}, {"replay", "escalate-to"}, {"replay", "tier"},
  {"replay", "max-cost"}, {"replay", "max-tokens"}, {"replay", "max-retries"}, {"replay", "budget-daily"},
  {"no-stdin", "untrusted-input"}, {"project", "worktree"}, {"fields", "no-stdin"}, {"fields", "input-format"},
  {"interactive", "file"}, {"interactive", "image"}, {"interactive", "no-stdin"}, {"interactive", "list-tools"},
  {"interactive", "remember"}, {"interactive", "allow-silence"},
  {"resume", "continue"}, {"resume", "fork"}, {"continue", "fork"}, {"fork", "worktree"},
  {"resume", "init-session-id"}, {"continue", "init-session-id"},
  {"no-session", "resume"}, {"no-session", "continue"}, {"no-session", "fork"}, {"no-session", "init-session-id"},
  {"no-session", "session-title"}, {"no-session", "tag"}, {"no-session", "calling-session-id"},
  {"plan", "use-spec"}, {"plan", "worktree"}, {"plan", "skip-permissions-unsafe"}, {"plan", "interactive"}, {"plan", "verify"},
  {"use-spec", "approve"}, {"use-spec", "self-correct"}, {"use-spec", "no-session"}, {"use-spec", "interactive"}, {"use-spec", "depth"},
  {"approve", "prompt"}, {"approve", "file"}, {"approve", "image"}, {"approve", "interactive"}, {"approve", "plan"},
  {"skip-permissions-unsafe", "allow-run"}, {"skip-permissions-unsafe", "ask-run"}, {"skip-permissions-unsafe", "deny-run"},
  {"skip-permissions-unsafe", "allow-net"}, {"skip-permissions-unsafe", "allow-socket"}, {"skip-permissions-unsafe", "secret"},
  {"skip-permissions-unsafe", "max-memory"}, {"skip-permissions-unsafe", "max-processes"}, {"skip-permissions-unsafe", "max-temp"},
};

constexpr NamePair exec_prerequisites[]{
  {"worktree-dir", "worktree"}, {"calling-tool-use-id", "calling-session-id"}, {"member", "calling-session-id"},
  {"approve", "resume"}, {"spec-model", "use-spec"}, {"spec-reasoning-effort", "use-spec"},
};
// clang-format on

/// These say how one run starts, or where its output goes, and not what its session may do.
constexpr std::string_view options_of_one_run =
    "prompt file image no-stdin untrusted-input fields input-format interactive cwd output-format verbose "
    "resume continue fork init-session-id session-title worktree worktree-dir approve use-spec "
    "spec-model spec-reasoning-effort";

std::optional<setup::OutputFormat> parse_output_format(std::string_view name) {
  if (name == "text") return setup::OutputFormat::text;
  if (name == "json") return setup::OutputFormat::json;
  return name == "stream-json" || name == "debug" ? std::optional(setup::OutputFormat::stream_json)
                                                  : std::nullopt;
}

std::optional<bool> parse_is_stream(std::string_view name) {
  return name == "text" || name == "stream-json" ? std::optional(name != "text") : std::nullopt;
}

std::optional<std::string> parse_tier(const std::string& name) {
  return is_one_of(name, "standard flex") ? std::optional(name) : std::nullopt;
}

Strings tool_names(const Arguments& arguments, std::string_view option) {
  return split(join(arguments.values(option), ","), ", ");
}

std::optional<std::string> parse_id(const std::string& text) {
  return session::is_valid_id(text) ? std::optional(text) : std::nullopt;
}

/// The value of --resume or --worktree. A value that can't be a name is the start of the prompt instead.
std::string name_after(const Arguments& arguments, std::string_view option) {
  return parse_id(arguments.value(option).value_or("")).value_or("");
}

setup::SessionOptions session_options(const Arguments& arguments) {
  using Start = setup::SessionOptions::Start;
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
          .depth = arguments.count("depth", 0).value_or(0),
          .member = text("member")};
}

std::optional<setup::WorktreeOptions> worktree_options(const Arguments& arguments) {
  if (!arguments.has("worktree")) return std::nullopt;
  return setup::WorktreeOptions{name_after(arguments, "worktree"), arguments.value("worktree-dir")};
}

setup::InputOptions input_options(const Arguments& arguments) {
  setup::InputOptions input{
      .prompt = prompt_in(arguments),
      .file = arguments.value("file"),
      .images = arguments.paths("image"),
      .read_stdin = !arguments.has("no-stdin") && !arguments.has("approve"),
      .stream_json = arguments.parsed("input-format", parse_is_stream, "text or stream-json").value_or(false),
      .untrusted = arguments.has("untrusted-input"),
      .has_fields = arguments.has("fields"),
      .interactive = arguments.has("interactive")};
  if (input.stream_json && !input.prompt.empty()) {
    throw Error(Exit::usage, "with -i stream-json the prompt comes from stdin or -f, not from arguments");
  }
  return input;
}

void check_combinations(const setup::Options& given) {
  if (given.input.interactive &&
      !(given.input.stream_json && given.output == setup::OutputFormat::stream_json))
    throw Error(Exit::usage,
                "--interactive needs -i stream-json and -o stream-json; on a terminal, use zero chat");
  if (given.verify && trim(*given.verify).empty()) throw Error(Exit::usage, "--verify needs a command");
  if (given.mode == setup::Mode::plan && given.level > Level::read)
    throw Error(Exit::usage, "--plan only reads, so it takes no higher --auto");
  if (!given.approved.empty() && !given.input.prompt.empty())
    throw Error(Exit::usage, "--approve takes no prompt");
  // A specialist's list of tools is not the user's, and may well hold one that the user has disabled.
  if (given.session.depth > 0) return;
  for (const std::string& name : given.enabled_tools.value_or(Strings())) {
    if (std::ranges::find(given.disabled_tools, name) != given.disabled_tools.end()) {
      throw Error(Exit::usage, name + " is in both --enabled-tools and --disabled-tools");
    }
  }
}

/// A path is made absolute, since the other run may start in a worktree or in a session's directory.
Strings words_for(const Arguments& arguments, bool (*is_wanted)(const Option&)) {
  Strings words;
  for (const Option& option : exec_options) {
    for (std::string value : is_wanted(option) ? arguments.values(option.name) : Strings()) {
      const Path path = Path(arguments.value("cwd").value_or(".")) / value;
      std::error_code absent;
      if (option.value.starts_with("DIR") ||
          (option.value.starts_with("FILE") && std::filesystem::exists(path, absent)))
        value = std::filesystem::absolute(path);
      if (option.value.empty() || !value.empty())
        words.push_back(concat("--", option.name, value.empty() ? "" : "=", value));
    }
  }
  return words;
}

setup::Options options_given(const Arguments& arguments) {
  setup::Options given{
      .input = input_options(arguments),
      .system = arguments.value("system").value_or(""),
      .memory_file = arguments.value("remember"),
      .allows_silence = arguments.has("allow-silence"),
      .output = arguments.parsed("output-format", parse_output_format, "text, json or stream-json")
                    .value_or(setup::OutputFormat::text),
      .verbose = arguments.has("verbose"),
      .list_tools = arguments.has("list-tools"),
      .provider = arguments.value("provider"),
      .model = arguments.value("model"),
      .effort = arguments.parsed("reasoning-effort", parse_effort, any_effort),
      .fallbacks = arguments.values("fallback"),
      .escalations = arguments.values("escalate-to"),
      .allows_escalation = arguments.has("allow-escalation"),
      .tier = arguments.parsed("tier", parse_tier, "standard or flex"),
      .replay = arguments.value("replay"),
      .session = session_options(arguments),
      .bounds = {arguments.value("cwd").value_or("."), arguments.paths("add-dir"),
                 arguments.paths("read-dir"), arguments.paths("allow-secret"), arguments.paths("protect")},
      .names_directory = arguments.has("cwd"),
      .worktree = worktree_options(arguments),
      .project = arguments.has("project")
                     ? std::optional(workspace::existing_directory(arguments.paths("project").front()))
                     : std::nullopt,
      .level = arguments.parsed("auto", parse_level, any_level),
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
      .grants = grants_given(arguments),
      .ask = tool_names(arguments, "ask"),
      .approved = arguments.value("approve").value_or(""),
      .mode = arguments.has("plan")       ? setup::Mode::plan
              : arguments.has("use-spec") ? setup::Mode::spec
                                          : setup::Mode::work,
      .spec_model = arguments.value("spec-model"),
      .spec_effort = arguments.parsed("spec-reasoning-effort", parse_effort, any_effort),
      .output_schema = arguments.value("output-schema"),
      .verify = arguments.value("verify"),
      .self_correct = arguments.has("self-correct"),
      .max_turns = arguments.count("max-turns", 1),
      .max_retries = arguments.count("max-retries", 0),
      .timeout = arguments.duration("timeout").value_or(
          arguments.has("interactive") ? 0ms : setup::Options().timeout),
      .caps = {arguments.count("max-tokens", 1),
               arguments.parsed("max-cost", Money::parse, "an amount of dollars such as 0.50")},
      .daily_budget = arguments.parsed("budget-daily", Money::parse, "an amount of dollars such as 5"),
      .agent = arguments.value("agent").value_or(""),
      .inherited = words_for(arguments, [](const Option& option) { return option.is_inherited; }),
      .lasting = words_for(arguments,
                           [](const Option& option) { return !is_one_of(option.name, options_of_one_run); }),
  };
  check_combinations(given);
  return given;
}

Exit exec(const Arguments& arguments, const os::Environment& environment) {
  return run::exec(options_given(arguments), environment);
}

void report_usage_failure(const Strings& words, const Failure& failure) {
  const std::optional<std::string> name = value_despite_faults(exec_command.syntax, words, "output-format");
  if (const auto format = parse_output_format(name.value_or(""))) run::report_usage_failure(*format, failure);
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
5 needed a permission, 6 out of budget or time, 7 waiting for approval, 75 try later,
128+n signal n.)",
         .options = exec_options,
         .examples = R"(git diff | zero exec "review this"
zero exec --auto low --verify "make test" "fix the failing test"
journalctl -b | zero exec --max-cost 0.10 "why did the backup fail?"
zero exec --continue "now add a test for it"
zero exec -n --output-schema todo.json "list the TODO comments" | jq .)",
         .operands = any_operands,
         .conflicts = exec_conflicts,
         .prerequisites = exec_prerequisites,
         .lacking = lacking},
    .run = exec,
    .on_usage_failure = report_usage_failure,
};

std::string prompt_in(const Arguments& arguments) {
  Strings pieces;
  for (const auto& [option, value] : arguments.in_order()) {
    const bool is_taken_for_name =
        is_one_of(option, "resume worktree") && value != name_after(arguments, option);
    if (is_taken_for_name && value.find_first_of(" \t\n") == npos) {
      throw Error(Exit::usage, concat("--", option, " takes letters, digits, - and _, not '", value,
                                      "'; put -- before a prompt"));
    }
    if (option.empty() || option == "prompt" || is_taken_for_name) pieces.push_back(value);
  }
  // A last operand "-" is the usual way to say that there is input on stdin, which is read anyway.
  const Strings& operands = arguments.operands();
  const bool names_stdin =
      !operands.empty() && operands.back() == "-" && (operands.size() == 1 || !arguments.has_separator());
  if (names_stdin) pieces.erase(std::find(pieces.rbegin(), pieces.rend(), "-").base() - 1);
  return join(pieces, " ");
}

setup::GrantOptions grants_given(const Arguments& arguments) {
  return {arguments.values("allow-run"),
          arguments.values("ask-run"),
          arguments.values("deny-run"),
          arguments.values("allow-net"),
          arguments.values("allow-socket"),
          arguments.values("secret"),
          {arguments.parsed("max-memory", parse_size, any_size), arguments.count("max-processes", 1),
           arguments.parsed("max-temp", parse_size, any_size)}};
}

setup::Options parse_exec_options(const Strings& words) {
  return options_given(Arguments(exec_command.syntax, words));
}

Exit exec_with(const Strings& words, const os::Environment& environment) {
  try {
    return run::exec(parse_exec_options(words), environment);
  } catch (const Error& error) {
    report_usage_failure(words, error);
    throw;
  }
}

}  // namespace zero::cmd
