#include <nlohmann/json.hpp>
#include "base/utf8.hpp"
#include "os/stdio.hpp"
#include "sessions/verbs.hpp"
#include "undo/conclusion.hpp"
#include "undo/diff.hpp"
#include "undo/rewind.hpp"

namespace zero::cmd::sessions {
namespace {

constexpr size_t most_conflicts_named = 10;

/// The record that the options name; 0 for the session's start.
int64_t record_named(const Arguments& arguments, const session::Summary& session) {
  if (arguments.has("sequence") && arguments.has("event"))
    throw Error(Exit::usage, "--event cannot be used with --sequence");
  const auto parse_event = [&](const std::string& id) {
    return cut(id, ':').first == session.id ? parse_count(cut(id, ':').second) : std::nullopt;
  };
  const std::optional<int64_t> event =
      arguments.parsed("event", parse_event, concat("the id of a record, such as ", session.id, ":1"));
  const int64_t sequence = event.value_or(arguments.count("sequence", 0).value_or(0));
  if (sequence > session.events)
    throw Error(Exit::usage,
                concat("the session has no record ", sequence, "; its last is ", session.events));
  if (sequence == 0 && arguments.has("exclude-target"))
    throw Error(Exit::usage, "--exclude-target needs --sequence or --event");
  return sequence;
}

/// Someone in a workspace with sessions of its own may take "last" for the newest of those, and would undo
/// the work of a run that has ended elsewhere since.
void refuse_ambiguous_last(const SessionAccess& access) {
  if (access.arguments.operands().front() != "last") return;
  const session::Summary newest = access.named();
  for (Path here = std::filesystem::current_path(); !newest.is_in(here); here = here.parent_path()) {
    if (const auto own =
            access.store.latest([&](const session::Summary& session) { return session.is_in(here); }))
      throw Error(Exit::usage,
                  concat("nothing was rewound, since the last session, ", newest.id, ", ran in ", newest.cwd,
                         ", and the last in ", here, " is ", *own, "; give one of these ids"));
    if (!here.has_relative_path()) return;
  }
}

/// A locked session, in which the changes of a killed run have been recorded.
struct Rewinding {
  explicit Rewinding(const SessionAccess& access)
      : log(access.store, access.named().id), named(record_named(access.arguments, log.summary())) {
    undo::conclude_late(log, access.directories);
  }

  undo::RewindPlan plan(const Arguments& arguments) const {
    undo::RewindPlan planned(log.directory(), undo::Timeline(log.directory(), log.summary()),
                             named - (arguments.has("exclude-target") ? 1 : 0), arguments.has("force"));
    planned.drops_tasks = planned.target == 0 && (arguments.has("sequence") || arguments.has("event"));
    return planned;
  }

  session::Log log;
  int64_t named;
};

std::string_view action_of(const undo::Change& step) {
  return step.after->exists() ? "restore" : "remove";
}

Json steps_json(const undo::RewindPlan& plan) {
  Json steps = Json::array();
  for (const undo::Change& step : plan.steps)
    steps.push_back({{"path", undo::shown(step.path, plan.directory)}, {"action", action_of(step)}});
  return steps;
}

std::string steps_text(const undo::RewindPlan& plan) {
  std::string text;
  for (const undo::Change& step : plan.steps) {
    const bool is_directory = !step.before->has_content() && !step.after->has_content();
    text += concat(action_of(step), " ", utf8::one_line(undo::shown(step.path, plan.directory), 4 * KiB),
                   is_directory ? "/\n" : "\n");
  }
  return text;
}

std::string heads_text(const undo::RewindPlan& plan) {
  std::string text;
  for (const std::string& command : plan.head_commands)
    text += concat("The run moved HEAD. To restore it: ", command, "\n");
  return text;
}

Error refusal_of(const undo::RewindPlan& plan) {
  const size_t count = plan.conflicts.size();
  const Strings named(plan.conflicts.begin(),
                      plan.conflicts.begin() + static_cast<ptrdiff_t>(std::min(count, most_conflicts_named)));
  return Error(concat("nothing was rewound, since someone else has changed ", join(named, ", "),
                      count > named.size() ? concat(" and ", count - named.size(), " more") : "",
                      "; --force overwrites that, and can be undone"));
}

}  // namespace

Exit diff(const Arguments& arguments, const os::Environment& environment) {
  SessionAccess access(arguments, environment);
  const session::Summary session = access.named();
  const Path directory = access.store.directory_of(session.id);
  if (undo::is_unconcluded(directory)) {
    session::Log log(access.store, session.id);
    undo::conclude_late(log, access.directories);
  }
  access.learn_secrets_of(session);
  const undo::DiffReport report =
      undo::write_diff(directory, undo::Timeline(directory, session), access.masker, os::print);
  access.print_notes(report.notes);
  return report.exact ? Exit::done : Exit::failure;
}

Exit rewind(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  refuse_ambiguous_last(access);
  Rewinding rewinding(access);
  const undo::RewindPlan plan = rewinding.plan(arguments);
  const int64_t present = rewinding.log.summary().events;
  const bool dry = arguments.has("dry-run");
  if (!plan.conflicts.empty() && !dry) throw refusal_of(plan);
  const Strings failures = dry ? Strings() : undo::rewind(rewinding.log, plan);

  Json report = plan.report();
  report.update({{"files", steps_json(plan)},
                 {"conflicts", plan.conflicts},
                 {"notes", plan.notes},
                 {"failures", failures},
                 {"restoreHead", plan.head_commands}});
  if (!dry) report["undoSequence"] = present;
  const std::string closing =
      dry ? "Nothing was changed (--dry-run).\n"
          : concat("Restored ", count_of(plan.restored(), "file"), " and removed ", plan.deleted(), " in ",
                   rewinding.log.summary().cwd, ". To undo this: zero sessions rewind ", rewinding.log.id(),
                   " --sequence ", present, "\n");
  access.report(report, steps_text(plan) + closing + heads_text(plan));
  access.print_notes(plan.notes);
  access.print_notes(failures);
  if (!plan.conflicts.empty()) throw refusal_of(plan);
  return plan.skipped.empty() && !plan.has_gaps && failures.empty() ? Exit::done : Exit::failure;
}

Exit rewind_plan(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  const Rewinding rewinding(access);
  const undo::RewindPlan plan = rewinding.plan(arguments);
  const std::string& id = rewinding.log.id();
  Json kept = Json::array();
  Json dropped = Json::array();
  session::RecordReader(rewinding.log.directory()).read([&](const session::Record& record) {
    (record.sequence <= plan.target ? kept : dropped).push_back(reference_to(id, record));
  });
  Json json{{"sessionId", id},
            {"targetSequence", rewinding.named},
            {"targetEventId", concat(id, ":", rewinding.named)},
            {"keepTarget", plan.target == rewinding.named},
            {"keptCount", kept.size()},
            {"droppedCount", dropped.size()},
            {"keptEvents", kept},
            {"droppedEvents", dropped},
            {"files", steps_json(plan)},
            {"conflicts", plan.conflicts},
            {"restoreHead", plan.head_commands}};
  if (!kept.empty()) json["lastKeptEventId"] = kept.back()["id"];
  std::string text = concat("keep ", count_of(kept.size(), "record"), ", take back ", dropped.size(), "\n",
                            steps_text(plan));
  for (const std::string& path : plan.conflicts)
    text += concat("someone else has changed ", utf8::one_line(path, 4 * KiB), "\n");
  access.report(json, text + heads_text(plan));
  access.print_notes(plan.notes);
  return Exit::done;
}

}  // namespace zero::cmd::sessions
