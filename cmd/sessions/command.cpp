#include "sessions/verbs.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr Option in_directory {"cwd",    'C', "DIR",    "only this workspace's"};
constexpr Option since     {"since",  0,   "WHEN",   "only those used since 2026-12-01, today or\nyesterday (UTC), or in the last 12h or 7d"};
constexpr Option until     {"until",  0,   "WHEN",   "only those begun by this day or time"};
constexpr Option of_status {"status", 0,   "STATUS", "success, incomplete, blocked, over_budget, waiting,\ninterrupted, error, running, killed or unreadable", 
                            "success incomplete blocked over_budget waiting interrupted error running killed unreadable"};
constexpr Option of_job    {"job",    0,   "NAME",   "only this job's", HintKind::jobs};
constexpr Option of_kind   {"kind",   0,   "KIND",   "fork or child", "fork child"};
constexpr Option dry_run   {"dry-run", 0,  "",       "say what would be done, and do nothing"};

constexpr Option to_sequence   {"sequence",       0, "N",  "keep the records up to N, as show numbers them\n(default: only what you asked for)"};
constexpr Option to_event      {"event",          0, "ID", "the same, by a record's id"};
constexpr Option exclude_target{"exclude-target", 0, "",   "also undo record N itself"};

constexpr Option only_json[]{json_option};
constexpr Option list_options[]{in_directory, since, until, of_status, of_job, of_kind, {"limit", 'n', "N", "only the newest N"}, json_option};
constexpr Option show_options[]{
  {"follow", 'f', "", "keep showing a live run until it ends"},
  {"full",   0,   "", "don't shorten long passages"},
  {"json",   0,   "", "print the records, one a line"},
};
constexpr Option search_options[]{{"regex", 'E', "", "TEXT is a regular expression"}, in_directory, since, until, of_status, of_job, json_option};
constexpr Option export_options[]{{"format", 0, "FORMAT", "jsonl (default), md or html", "jsonl md html"}};
constexpr Option rewind_options[]{to_sequence, to_event, exclude_target, {"force", 0, "", "also where someone else has changed the same lines,\nor may have made the change"}, dry_run, json_option};
constexpr Option rewind_plan_options[]{to_sequence, to_event, exclude_target, json_option};
constexpr Option compact_plan_options[]{
  {"preserve-last",    0, "N", "keep the last N records (default 6)"},
  {"max-prompt-chars", 0, "N", "fit the request in N bytes (default 8000)"},
  json_option,
};
constexpr Option prune_options[]{{"older-than", 0, "AGE", "unused for this long, such as 30d"}, in_directory, of_status, of_job, dry_run, json_option};
// clang-format on

constexpr Operands one{1, 1, HintKind::sessions};

constexpr Command verb(std::string_view name, std::string_view usage, std::string_view summary,
                       std::span<const Option> options, Operands operands, decltype(Command::run) run,
                       std::string_view alias = "") {
  return {.name = name,
          .summary = summary,
          .syntax = {.usage = usage, .options = options, .operands = operands},
          .run = run,
          .alias = alias};
}

constexpr Command verbs[]{
    verb("list", "sessions [list] [OPTION...]", "list sessions, newest first", list_options, {},
         sessions::list, "ls"),
    verb("show", "sessions show ID [OPTION...]", "print a session's transcript", show_options, one,
         sessions::show),
    verb("search", "sessions search TEXT... [OPTION...]",
         "find text in transcripts, in any case; exit 1 if there is none", search_options, {1, SIZE_MAX},
         sessions::search),
    verb("diff", "sessions diff ID",
         "print what it changed, for git apply; exit 1 if that is masked or incomplete", {}, one,
         sessions::diff),
    verb("rewind", "sessions rewind ID [OPTION...]", "undo its changes; exit 1 if any could not be undone",
         rewind_options, one, sessions::rewind),
    verb("rewind-plan", "sessions rewind-plan ID [OPTION...]",
         "show the records and files that a rewind would take back", rewind_plan_options, one,
         sessions::rewind_plan),
    verb("compact-plan", "sessions compact-plan ID [OPTION...]",
         "show what a summary of its older records would be made from", compact_plan_options, one,
         sessions::compact_plan),
    verb("tree", "sessions tree ID [--json]", "show it with all its forks and children", only_json, one,
         sessions::tree),
    verb("children", "sessions children ID [--json]", "list its own forks and children", only_json, one,
         sessions::children),
    verb("lineage", "sessions lineage ID [--json]", "list its ancestors, and then itself", only_json, one,
         sessions::lineage),
    verb("export", "sessions export ID [--format FORMAT]", "print it whole, to keep or to share",
         export_options, one, sessions::export_session),
    verb("rm", "sessions rm ID... [--json]", "remove sessions; their spend stays in the ledger", only_json,
         {1, SIZE_MAX, HintKind::sessions}, sessions::remove, "remove"),
    verb("prune", "sessions prune --older-than AGE [OPTION...]", "remove old sessions", prune_options, {},
         sessions::prune),
    verb("check", "sessions check [ID...] [--json]", "look for damage, and exit 1 if there is any", only_json,
         {0, SIZE_MAX, HintKind::sessions}, sessions::check),
};

}  // namespace

extern const Command sessions_command{
    .name = "sessions",
    .summary = "see what runs did, and undo it",
    .syntax = {.description =
                   R"(Every run is recorded as a session. ID is a session's id, the start of one, or "last".
To go on with a session, see --resume in zero exec.)",
               .examples = R"(zero sessions list --status killed --since 2026-12-01
zero sessions show last --follow
zero sessions diff last | git -C ../other-clone apply
zero sessions rewind last --dry-run
zero sessions export last --format html >run.html
zero sessions prune --older-than 30d)"},
    .verbs = verbs,
    .default_verb = "list",
    .alias = "session",
};

}  // namespace zero::cmd
