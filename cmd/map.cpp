#include "map/map.hpp"

#include <algorithm>

#include "child/flags.hpp"
#include "command.hpp"
#include "exec.hpp"

namespace zero::cmd {
namespace {

constexpr int64_t default_jobs = 4;
/// Each run takes a few descriptors, of the 1,024 that a process usually has.
constexpr int64_t max_jobs = 200;

constexpr Option own_options[]{
    {"jobs", 'j', "N", "how many records to run at once (default 4)"},
    {"resume", 0, "", "keep the results that this map has, and run the rest"},
};

/// Flags of `exec` that a map can't have, and why.
constexpr NamePair refused_flags[]{
    {"no-stdin input-format interactive", "stdin holds the records"},
    {"output-format verbose list-tools", "it prints one JSON result for each record"},
    {"continue fork init-session-id approve", "each record gets a session of its own; see --resume"},
    {"remember member", "its runs are side by side, and know nothing of each other"},
    {"worktree worktree-dir", "make one with git worktree add, and name it with -C"},
};

std::string_view why_refused(const Option& option) {
  for (const auto& [names, why] : refused_flags) {
    if (is_one_of(option.name, names)) return why;
  }
  return "";
}

/// map's own options, followed by those of `exec`.
std::vector<Option> table_of_options(bool with_refused) {
  std::vector<Option> table(std::begin(own_options), std::end(own_options));
  for (const Option& option : exec_command.syntax.options) {
    if (option.name != "resume" && (with_refused || why_refused(option).empty())) table.push_back(option);
  }
  return table;
}

const std::vector<Option> map_options = table_of_options(false);

/// The parser would call a refused flag unknown, so this gives the real reason.
void name_refused_flag(const Strings& words, const Failure&) {
  const std::vector<Option> all = table_of_options(true);
  const Arguments arguments({.options = all, .operands = any_operands}, words);
  for (const Option& option : all) {
    if (arguments.has(option.name) && !why_refused(option).empty())
      throw Error(Exit::usage,
                  concat("a map can't have the exec flag --", option.name, "; ", why_refused(option)));
  }
}

Exit run_map(const Arguments& arguments, const os::Environment& environment) {
  const auto parse_jobs = [](const std::string& text) {
    const std::optional<int64_t> jobs = parse_count(text);
    return jobs >= 1 && jobs <= max_jobs ? jobs : std::nullopt;
  };
  const int64_t jobs = arguments.parsed("jobs", parse_jobs, concat("a whole number from 1 to ", max_jobs))
                           .value_or(default_jobs);
  map::MapOptions map{.jobs = static_cast<size_t>(jobs), .resumes = arguments.has("resume")};
  child::Flags flags = arguments.passed_on(std::span(map_options).subspan(std::size(own_options)));
  map.flags = flags.set("prompt", prompt_in(arguments)).words();
  map.options = parse_exec_options(map.flags);
  if (trim(map.options.input.prompt).empty() && !map.options.input.file)
    throw Error(Exit::usage, "no prompt; give one as an argument or with -f FILE");
  map::map_records(map, environment);
  return Exit::done;
}

}  // namespace

extern const Command map_command{
    .name = "map",
    .summary = "run an agent for each line of stdin",
    .syntax =
        {.usage = "map PROMPT [-j N] [OPTION...]",
         .description =
             R"(Runs an agent for each line or JSON record on stdin, which it gets after the prompt. Prints a line of
JSON for each, in order: index, input, exit, reason, answer, session, tokens and cost.

--max-cost and --max-tokens are for the whole map, and a rate limit holds back all its runs. The other
options are for each run. The exit status is 0 only if every record was done. After a failure or a
kill, the same command with --resume prints the whole output again and runs only what is not done.)",
         .options = map_options,
         .examples = R"(ls docs/*.md | zero map "sum up this file in one line" | jq -r .answer
jq -c '.[]' tickets.json | zero map -j 16 --max-cost 2 --output-schema label.json "label this ticket"
zero map --resume -f review.md < files.txt > reviews.jsonl)",
         .operands = any_operands},
    .run = run_map,
    .on_usage_failure = name_refused_flag,
};

}  // namespace zero::cmd
