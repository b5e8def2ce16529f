#include "job_flags.hpp"

#include <unistd.h>

#include <algorithm>

#include "cron/prompts.hpp"
#include "exec.hpp"
#include "exec_options.hpp"
#include "os/file.hpp"

namespace zero::cmd::cron_verbs {
namespace {

using cron::Spec;

/// Options of both `cron add` and `exec`.
constexpr std::string_view shared_options[]{"cwd", "model", "provider", "auto", "timeout", "budget-daily"};

/// Flags of `exec` that a job can't have, and why.
constexpr NamePair refused_flags[]{
    {"prompt file no-stdin input-format", "give the task with --prompt or -f before the --"},
    {"output-format verbose list-tools help", "read the answer with zero cron logs, or with --then"},
    {"resume continue fork init-session-id session-title no-session job approve",
     "each run gets a session of its own"},
    {"remember", "put --remember before the --, with no file"},
    {"allow-silence", "every job has it"},
};

constexpr std::pair<std::string_view, std::string Spec::*> text_options[]{
    {"name", &Spec::name},
    {"tz", &Spec::zone},
    {"model", &Spec::model},
    {"provider", &Spec::provider},
    {"if", &Spec::condition},
    {"then", &Spec::then},
    {"on-failure", &Spec::on_failure},
    {"on-approval", &Spec::on_approval},
};

constexpr std::pair<std::string_view, bool Spec::*> switch_options[]{{"if-changed", &Spec::if_changed},
                                                                     {"remember", &Spec::remembers},
                                                                     {"quiet-repeats", &Spec::quiet_repeats}};

constexpr std::pair<std::string_view, Duration Spec::*> duration_options[]{
    {"timeout", &Spec::timeout}, {"retry-delay", &Spec::retry_delay}, {"jitter", &Spec::jitter}};

/// An unset variable in a script must not pass for "no condition".
std::string not_blank(const Arguments& arguments, std::string_view option) {
  std::string value = arguments.value(option).value();
  if (trim(value).empty()) throw Error(Exit::usage, concat("--", option, " is empty"));
  return value;
}

void apply_values(const Arguments& arguments, Spec& spec) {
  for (const auto& [option, member] : text_options) {
    if (arguments.has(option)) spec.*member = not_blank(arguments, option);
  }
  if (arguments.has("cwd")) spec.directory = not_blank(arguments, "cwd");
  if (arguments.has("auto")) spec.level = arguments.parsed("auto", parse_level, any_level);
  if (arguments.has("budget-daily"))
    spec.budget_daily = arguments.parsed("budget-daily", Money::parse, "an amount of dollars such as 0.50");
  for (const auto& [option, member] : switch_options) spec.*member |= arguments.has(option);
  for (const auto& [option, member] : duration_options)
    spec.*member = arguments.duration(option).value_or(spec.*member);
  spec.retries = arguments.count("retries", 0).value_or(spec.retries);
}

void apply_prompt(const Arguments& arguments, Spec& spec) {
  if (arguments.has("prompt") + arguments.has("file") + arguments.has("recipe") > 1)
    throw Error(Exit::usage, "give only one of --prompt, --file and --recipe");
  if (arguments.has("prompt")) spec.prompt = not_blank(arguments, "prompt");
  if (const std::optional<std::string> file = arguments.value("file")) {
    spec.prompt = cron::prompt_from(read_input(*file, cron::max_prompt_size), *file == "-" ? "stdin" : *file);
    if (spec.prompt.empty()) throw Error(Exit::usage, concat("--file: ", *file, " is empty"));
  }
  if (const std::optional<std::string> name = arguments.value("recipe")) {
    const cron::Recipe& recipe = cron::find_recipe(*name);
    spec.prompt = recipe.prompt;
    if (spec.expr.empty()) spec.expr = recipe.expr;
  }
}

void unset(const std::string& option, Spec& spec) {
  Strings known;
  const auto reset_if_named = [&](std::string_view name, auto member) {
    if (known.emplace_back(name) == option) spec.*member = Spec().*member;
  };
  for (const auto& [name, member] : text_options) reset_if_named(name, member);
  for (const auto& [name, member] : switch_options) reset_if_named(name, member);
  for (const auto& [name, member] : duration_options) reset_if_named(name, member);
  reset_if_named("path", &Spec::path);
  reset_if_named("auto", &Spec::level);
  reset_if_named("budget-daily", &Spec::budget_daily);
  reset_if_named("retries", &Spec::retries);
  reset_if_named("exec-flags", &Spec::exec_flags);
  if (std::ranges::find(known, option) == known.end())
    throw Error(Exit::usage, concat("--unset takes ", join(known, ", "), "; not '", option, "'"));
}

Arguments parse_exec_flags(const Strings& words) {
  Arguments flags(exec_command.syntax, words);
  if (!flags.operands().empty()) {
    throw Error(Exit::usage, concat("unexpected argument '", flags.operands().front(),
                                    "'; put the schedule in quotes, and give the task with --prompt"));
  }
  for (const auto& [names, instead] : refused_flags) {
    for (const std::string& name : split(names, " ")) {
      if (flags.has(name))
        throw Error(Exit::usage, concat("a job can't have the exec flag --", name, "; ", instead));
    }
  }
  return flags;
}

}  // namespace

void apply_exec_flags(const Strings& words, Spec& spec) {
  const Arguments flags = parse_exec_flags(words);
  apply_values(flags, spec);
  std::vector<Option> others(std::begin(exec_options), std::end(exec_options));
  for (const std::string_view shared : shared_options)
    std::erase_if(others, [&](const Option& option) { return option.name == shared; });
  spec.exec_flags = flags.passed_on(others);
}

void apply_options(const Arguments& arguments, Strings operands, Spec& spec) {
  for (const std::string& option : arguments.values("unset")) unset(option, spec);
  if (!operands.empty() && !operands.front().starts_with('-')) {
    spec.expr = trim(operands.front());
    spec.day_rule = cron::DayRule::vixie;
    operands.erase(operands.begin());
  }
  if (!operands.empty()) {
    const Arguments flags = parse_exec_flags(operands);
    for (const std::string_view option : shared_options) {
      if (flags.has(option) && arguments.has(option))
        throw Error(Exit::usage, concat("--", option, " is given twice"));
    }
    apply_exec_flags(operands, spec);
  }
  apply_values(arguments, spec);
  apply_prompt(arguments, spec);
}

std::string read_input(const std::string& name, size_t limit) {
  try {
    return name == "-" ? os::read_all(STDIN_FILENO, limit, "stdin") : os::read_named_input(name, limit);
  } catch (const Error& error) {
    throw Error(Exit::usage, error.what());
  }
}

}  // namespace zero::cmd::cron_verbs
