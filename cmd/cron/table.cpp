#include "command.hpp"
#include "verbs.hpp"

namespace zero::cmd {
namespace {

// clang-format off
/// `add` takes all but the last, and `edit` all but the first.
constexpr Option job_options[]{
  {"run-now",      0,   "",         "also fire at the next tick, however late that is"},
  {"prompt",       'p', "TEXT",     "the task (default: a loop.md, or else a check-up)"},
  {"file",         'f', "FILE",     "take the task from FILE now; - is stdin"},
  {"recipe",       0,   "NAME",     "git-recap, ci-watch, todo-pulse or daily-summary", "git-recap ci-watch todo-pulse daily-summary"},
  {"name",         0,   "NAME",     "a name that can be used in place of the ID"},
  {"tz",           0,   "ZONE",     "such as Europe/Berlin (default: this shell's)"},
  {"cwd",          'C', "DIR",      "the workspace (default: the current directory)"},
  {"model",        'm', "MODEL",    "a model's id or alias"},
  {"provider",     0,   "NAME",     "(default: the one that zero exec would use now)"},
  {"auto",         0,   "LEVEL",    "read, low, medium or high, as in zero exec", levels},
  {"if",           0,   "COMMAND",  "run the agent only if COMMAND exits 0, on its output"},
  {"if-changed",   0,   "",         "skip a slot if --if prints what the last delivered\nrun saw"},
  {"remember",     0,   "",         "give each run the last answer, and a note that\nthe agent keeps"},
  {"then",         0,   "COMMAND",  "run after a success, with the answer on stdin,\nunless there is nothing to report"},
  {"on-failure",   0,   "COMMAND",  "run after a failure, with the reason on stdin"},
  {"quiet-repeats", 0,  "",         "report a lasting failure once, then ever more\nrarely, and its recovery once"},
  {"on-approval",  0,   "COMMAND",  "run when the agent asks for approval, with the\nrequest on stdin"},
  {"budget-daily", 0,   "DOLLARS",  "a cap on the job's spend in one day"},
  {"timeout",      0,   "DURATION", "time limit of the agent and of each command (default 30m)"},
  {"retries",      0,   "N",        "resume the session after an outage (default 2)"},
  {"retry-delay",  0,   "DURATION", "wait before a retry; it doubles each time (default 30s)"},
  {"jitter",       0,   "DURATION", "fire each slot later by a random time up to this,\nwhich is drawn once on each host"},
  json_option,
  {"unset",        0,   "OPTION...", "go back to the default for an option, or for exec-flags"},
};
constexpr std::span<const Option> add_options = std::span(job_options).first(std::size(job_options) - 1);
constexpr std::span<const Option> edit_options = std::span(job_options).subspan(1);

constexpr Option run_options[]{
  {"once",         0,   "",         "fire what is due, wait for it, and exit"},
  {"catch-up",     0,   "",         "fire overdue jobs at the start, as --once does"},
  {"skip-before",  0,   "TIME",     "record overdue slots before TIME as missed"},
  {"jobs",         'j', "N",        "run at most N jobs at a time (default 8)"},
  {"now",          0,   "TIME",     "act as if it were TIME (RFC 3339)"},
};

constexpr Option next_options[]{
  {"tz",           0,   "ZONE",     "(default: this shell's)"},
  {"from",         0,   "TIME",     "start after TIME (RFC 3339; default: now)"},
  {"count",        'n', "N",        "how many (default 5)"},
  json_option,
};

constexpr Option only_json[]{json_option};
constexpr Option trigger_options[]{
  {"stdin",        0,   "",         "give the job stdin, as untrusted input"},
  {"queue",        0,   "",         "store it, and return; a scheduler runs each once,\nin order"},
  {"key",          0,   "KEY",      "with --queue: drop it if this key was queued before"},
  json_option,
};
constexpr NamePair trigger_prerequisites[]{{"key", "queue"}, {"json", "queue"}};
constexpr Option runs_options[]{
  {"count",        'n', "N",        "the newest N (default 20, or all with --since)"},
  {"since",        0,   "WHEN",     "only those since 2026-12-01, today or yesterday\n(UTC), or in the last 12h or 7d"},
  {"failed",       0,   "",         "only those that failed or were interrupted"},
  json_option,
};
constexpr Option memory_options[]{{"clear", 0, "", "forget it, and what --if-changed saw last"}, json_option};
constexpr Option import_options[]{
  {"prune",        0,   "",         "also remove the jobs that FILE lacks, with their history"},
  {"dry-run",      0,   "",         "say what would be done, and do nothing"},
};
constexpr Option logs_options[]{{"run", 0, "N", "the answer of run N, as numbered by zero cron runs"}, json_option};
constexpr Option export_options[]{{"with-secrets", 0, "", "export even a job that holds what looks like a secret"}};
// clang-format on

constexpr Operands one_job{1, 1, HintKind::jobs};
constexpr Operands any_jobs{0, SIZE_MAX, HintKind::jobs};

constexpr Command verbs[]{
    {.name = "add",
     .summary = "schedule a job; its directory, zone, PATH, provider and level are pinned now",
     .syntax = {.usage = "cron add [EXPR] [OPTION...] [-- EXEC-FLAG...]",
                .options = add_options,
                .examples =
                    R"(zero cron add '0 9 * * mon-fri' --name standup --prompt "sum up yesterday's commits"
zero cron add @daily -f tidy.md --auto low -- --verify 'make test')",
                .operands = any_operands},
     .run = cron_verbs::add},
    {.name = "list",
     .summary = "list the jobs, each with its last result (also: ls)",
     .syntax = {.usage = "cron list [--json]", .options = only_json},
     .run = cron_verbs::list,
     .alias = "ls"},
    {.name = "show",
     .summary = "show all of a job",
     .syntax = {.usage = "cron show ID [--json]", .options = only_json, .operands = one_job},
     .run = cron_verbs::show},
    {.name = "edit",
     .summary = "change what is given, and keep the rest; exec flags replace all earlier ones",
     .syntax = {.usage = "cron edit ID [EXPR] [OPTION...] [-- EXEC-FLAG...]",
                .options = edit_options,
                .examples = "zero cron edit standup '30 8 * * mon-fri' --unset then",
                .operands = {1, SIZE_MAX, HintKind::jobs}},
     .run = cron_verbs::edit},
    {.name = "pause",
     .summary = "start no more runs of a job",
     .syntax = {.usage = "cron pause ID", .operands = one_job},
     .run = cron_verbs::pause},
    {.name = "resume",
     .summary = "resume a paused job from its next slot",
     .syntax = {.usage = "cron resume ID", .operands = one_job},
     .run = cron_verbs::resume},
    {.name = "rm",
     .summary = "remove a job and its history (also: remove)",
     .syntax = {.usage = "cron rm ID", .operands = one_job},
     .run = cron_verbs::remove,
     .alias = "remove"},
    {.name = "trigger",
     .summary = "run a job now, even a paused one, and print its answer",
     .syntax = {.usage = "cron trigger ID [OPTION...]",
                .options = trigger_options,
                .examples = R"(zero cron trigger triage --stdin --queue --key "$DELIVERY_ID" <event.json)",
                .operands = one_job,
                .prerequisites = trigger_prerequisites},
     .run = cron_verbs::trigger},
    {.name = "run",
     .summary = "run the scheduler, for all jobs or for those named",
     .syntax = {.usage = "cron run [OPTION...] [ID...]", .options = run_options, .operands = any_jobs},
     .run = cron_verbs::run_due},
    {.name = "runs",
     .summary =
         "list the runs of all jobs, or of those named: time, exit, duration, cost, session and reason",
     .syntax = {.usage = "cron runs [ID...] [OPTION...]", .options = runs_options, .operands = any_jobs},
     .run = cron_verbs::runs},
    {.name = "logs",
     .summary = "print a job's latest answer",
     .syntax = {.usage = "cron logs ID [--run N] [--json]", .options = logs_options, .operands = one_job},
     .run = cron_verbs::logs},
    {.name = "memory",
     .summary = "show what a job with --remember gives its next run",
     .syntax = {.usage = "cron memory ID [--clear] [--json]", .options = memory_options, .operands = one_job},
     .run = cron_verbs::memory},
    {.name = "next",
     .summary = "print the coming times of a schedule",
     .syntax = {.usage = "cron next EXPR [OPTION...]", .options = next_options, .operands = {1, 1}},
     .run = cron_verbs::next},
    {.name = "export",
     .summary = "print the jobs as JSON, without what changes as they run",
     .syntax = {.usage = "cron export [ID...]", .options = export_options, .operands = any_jobs},
     .run = cron_verbs::export_jobs},
    {.name = "import",
     .summary = "add the jobs in FILE (default: stdin), and update those of the same name",
     .syntax = {.usage = "cron import [FILE] [OPTION...]",
                .options = import_options,
                .operands = {0, 1, HintKind::files}},
     .run = cron_verbs::import_jobs},
};

}  // namespace

extern const Command cron_command{
    .name = "cron",
    .summary = "run agents on a schedule",
    .syntax =
        {.description =
             R"(Runs agents on a schedule, and never starts a slot twice. Jobs fire while `zero cron run` is up, or
from this line in your crontab (add >/dev/null to be mailed only about failures):

  * * * * * /path/to/zero cron run --once

EXPR is five fields in quotes (minute, hour, day-of-month, month, day-of-week), or @hourly, @daily,
@weekly, @monthly, @yearly, '@every 15m', or @manual for a job that only a trigger runs.
Commands run in /bin/sh, outside the sandbox.)",
         .examples = R"(zero cron add '0 9 * * mon-fri' --name standup --prompt "sum up yesterday's commits"
zero cron add '@every 15m' --if 'systemctl --failed -q | grep .' --prompt 'why did these fail?' \
    --if-changed --quiet-repeats --then 'mail -s "failed units" root' --budget-daily 0.50
zero cron trigger standup
zero cron next '30 2 * * *' --tz Europe/Berlin
zero cron export > jobs.json)"},
    .verbs = verbs,
    .default_verb = "list",
};

}  // namespace zero::cmd
