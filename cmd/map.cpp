#include "map/map.hpp"

#include <algorithm>

#include "child/flags.hpp"
#include "command.hpp"
#include "exec.hpp"

namespace zero::cmd {
namespace {

constexpr int64_t default_jobs = 4;
constexpr int64_t max_jobs = 1000;

constexpr Option own_options[]{
    {"input", 0, "FILE", "read the records from this file (default: stdin)"},
    {"input-format", 'i', "FORMAT",
     "csv, tsv, jsonl, json (an array) or lines\n(default: by the file's extension)", map::input_formats},
    {"output-format", 'o', "FORMAT", "json (default, a line for each record) or csv", "json csv"},
    {"dry-run", 0, "", "count the records and estimate their cost"},
    {"limit", 0, "N", "take only the first N records"},
    {"jobs", 'j', "N", "how many records to run at once (default 4)"},
    {"resume", 0, "", "keep the results that this map has, and run the rest"},
};

/// Flags of `exec` that a map can't have, and why.
constexpr NamePair refused_flags[]{
    {"no-stdin interactive", "stdin holds the records"},
    {"fields", "it fills in those of CSV, TSV and JSON by itself; see --input-format"},
    {"verbose list-tools", "it prints one result for each record"},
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
    if (std::ranges::count(own_options, option.name, &Option::name) == 0 &&
        (with_refused || why_refused(option).empty()))
      table.push_back(option);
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
  const auto one_of = [&](std::string_view option, std::string_view names) {
    const auto parse = [&](const std::string& name) {
      return is_one_of(name, names) ? std::optional(name) : std::nullopt;
    };
    return arguments.parsed(option, parse, "one of " + replace_all(names, " ", ", ")).value_or("");
  };
  map::MapOptions map{.parse = parse_exec_options,
                      .operands = arguments.operands(),
                      .input = {arguments.value("input"), one_of("input-format", map::input_formats),
                                arguments.count("limit", 1)},
                      .output_format = one_of("output-format", "json csv"),
                      .jobs = static_cast<size_t>(jobs),
                      .resumes = arguments.has("resume"),
                      .is_dry_run = arguments.has("dry-run")};
  if (map.input.file == "-") map.input.file.reset();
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
    .summary = "run an agent for each line, or each row of a table",
    .syntax =
        {.usage = "map PROMPT [--input FILE] [-j N] [OPTION...]",
         .description =
             R"(Runs an agent for each record: a line, a row of CSV or TSV, or a JSON value. It gets the record after
the prompt, or the fields that the prompt names as {column}. Prints a line of JSON for each, in order:
index, input, exit, reason, answer, session, tokens and cost; or with -o csv a table.

--max-cost and --max-tokens are for the whole map, and a rate limit holds back all its runs. The other
options are for each run. The exit status is 0 only if every record was done. After a failure or a
kill, the same command with --resume prints the whole output again and runs only what is not done.)",
         .options = map_options,
         .examples = R"(ls docs/*.md | zero map "sum up this file in one line" | jq -r .answer
zero map --input tickets.csv --dry-run "label this ticket: {subject}"
zero map --input tickets.csv -j 16 --max-cost 2 -o csv "label this ticket: {subject}" > labelled.csv
zero map --resume -f review.md < files.txt > reviews.jsonl)",
         .operands = any_operands},
    .run = run_map,
    .on_usage_failure = name_refused_flag,
};

}  // namespace zero::cmd
