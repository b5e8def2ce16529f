#include <nlohmann/json.hpp>

#include <unistd.h>

#include "base/json_lines.hpp"
#include "config/directories.hpp"
#include "cron/health.hpp"
#include "cron/pinning.hpp"
#include "cron/prompts.hpp"
#include "exec.hpp"
#include "job_flags.hpp"
#include "os/process.hpp"
#include "os/stdio.hpp"
#include "printing.hpp"
#include "verbs.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd::cron_verbs {
namespace {

using cron::Job;
using cron::JobStore;

void check_and_pin(Job& job, const os::Environment& environment, const config::Warn& warn = print_warning) {
  cron::pin(job.spec, parse_exec_options(cron::flags_of(job.spec).words()), environment, warn);
}

void store_new(const JobStore& store, Job& job, bool run_now, const os::Environment& environment) {
  job.created = cron::whole_seconds(os::now());
  job.draw_delay();
  job.plan_from(job.created, environment);
  if (run_now) job.next = job.created;
  store.add(job);
}

Job change_job(const JobStore& store, const std::string& label, const std::function<void(Job&)>& change) {
  std::optional<Job> job = store.update(store.resolve(label), change);
  if (!job) throw Error(Exit::usage, concat("job ", label, " has just been removed"));
  return std::move(*job);
}

/// Pinning may run programs, so it is done before the store is locked. Concurrent changes to the job are
/// kept.
Job store_edited(const JobStore& store, const cron::Spec& before, Job edited,
                 const os::Environment& environment) {
  return change_job(store, edited.id, [&](Job& job) {
    if (edited.spec.paused == before.paused) edited.spec.paused = job.spec.paused;
    const bool resumed = std::exchange(job.spec.paused, before.paused) && !edited.spec.paused;
    if (job.spec != before)
      throw Error(Exit::try_later, concat("job ", job.label(), " was edited meanwhile; try again"));
    const bool moved = edited.spec.expr != before.expr || edited.spec.day_rule != before.day_rule ||
                       edited.spec.zone != job.zone(environment).name() ||
                       edited.spec.jitter != before.jitter;
    job.spec = edited.spec;
    if (job.spec.jitter != before.jitter) job.draw_delay();
    if (resumed || (moved && !job.waits_to_run_now()))
      job.plan_from(cron::whole_seconds(os::now()), environment);
  });
}

std::string announcement(std::string_view done, const Job& job, const os::Environment& environment) {
  return concat(done, " cron job ", job.id, " (", job.spec.expr, "); ",
                job.spec.paused ? "paused"
                : !job.next && job.spec.expression().is_manual()
                    ? "it runs when it is triggered"
                    : "next run " + next_run_of(job, environment),
                ".\n");
}

Exit announce(std::string_view done, const JobStore& store, const Job& job, const Arguments& arguments,
              const os::Environment& environment) {
  Printer(arguments, environment).print(job_and_state(store, job), announcement(done, job, environment));
  return Exit::done;
}

void advise_newcomer(const Job& job, const os::Environment& environment) {
  if (!os::is_terminal(STDERR_FILENO)) return;
  os::print_note(concat("It runs in ", job.spec.directory, " at level ", name_of(*job.spec.level),
                        job.spec.provider.empty() ? "" : " with " + job.spec.provider,
                        ". Try it: zero cron trigger ", job.label()));
  const cron::Health health = cron::health(environment);
  if (!job.next || health.scheduler_is_up || health.last_tick > os::now() - 1h) return;
  os::print_note(
      concat("No scheduler has run in the last hour. Run zero hatch-install, or add with crontab -e:\n",
             "  * * * * * ", std::filesystem::canonical(os::own_program()), " cron run --once"));
}

/// A job from an import file, and its stored version, whose id is empty if the job is new.
struct Imported {
  Job job;
  cron::Spec before;
};

Imported read_imported(const Json& entry, const Path& base, const JobStore& store,
                       const std::map<std::string, std::string>& ids, const os::Environment& environment) {
  cron::Spec spec = cron::read_spec(entry);
  if (spec.name.empty()) throw Error(Exit::usage, "it needs a name, by which a later import finds it");
  apply_exec_flags(Strings(spec.exec_flags), spec);
  spec.directory = base / spec.directory;
  Job job = ids.contains(spec.name) ? store.get(ids.at(spec.name)) : Job();
  if (spec.name == job.id) spec.name.clear();
  cron::Spec before = std::exchange(job.spec, spec);
  check_and_pin(job, environment,
                [&](const std::string& message) { print_warning(job.label() + ": " + message); });
  return {std::move(job), std::move(before)};
}

std::vector<Imported> read_import_file(const std::string& file, const JobStore& store,
                                       const os::Environment& environment) {
  const std::string text = read_input(file, 64 * MiB);
  const Path base = file == "-" || file.starts_with("/dev/") ? "." : Path(file).parent_path();
  const std::map<std::string, std::string> ids = store.labels();
  std::string where = file == "-" ? "stdin" : file;
  try {
    const Json document = json::parse(text, json::Comments::allowed);
    cron::check_version(document);
    json::allow_only(document, {"version", "jobs"});
    if (!json::member(document, "jobs").is_array()) throw Error("it needs a list called \"jobs\"");
    std::vector<Imported> jobs;
    std::set<std::string> names;
    for (const std::string in_file = where; const Json& entry : document["jobs"]) {
      const std::string& name = json::text(entry, "name");
      where = concat(in_file, ", job ", name.empty() ? concat(jobs.size() + 1) : name);
      jobs.push_back(read_imported(entry, base, store, ids, environment));
      if (!names.insert(ids.contains(name) ? ids.at(name) : name).second) throw Error("it is there twice");
    }
    return jobs;
  } catch (const Error& error) {
    throw Error(error.exit() == Exit::failure ? Exit::usage : error.exit(),
                concat(where, ": ", error.what()));
  }
}

std::string changed_fields(const cron::Spec& before, const cron::Spec& after) {
  std::set<std::string> fields;
  for (const Json& change : Json::diff(cron::spec_json(before), cron::spec_json(after)))
    fields.insert(split(json::text(change, "path"), "/").at(0));
  return join({fields.begin(), fields.end()}, ", ");
}

void remove_job(const JobStore& store, const std::string& id, const std::string& label) {
  if (store.is_running(id)) print_warning("its current run goes on to its end, and won't be recorded");
  store.remove(id);
  os::print(concat("Removed cron job ", label, ".\n"));
}

/// A job whose file is broken stays, since it may be one of those that are named. So does one whose events
/// have been accepted and not yet run.
void remove_all_but(const std::set<std::string>& kept, const JobStore& store, bool dry) {
  const auto take = [&](const Job& job) {
    if (kept.contains(job.id)) return;
    if (job.queue.size() > 0)
      return print_warning(
          concat("kept job ", job.label(), ", which has events queued; zero cron rm removes it"));
    dry ? os::print(concat("Would remove cron job ", job.label(), ".\n"))
        : remove_job(store, job.id, job.label());
  };
  store.survey(take,
               [](const std::string&, const std::string& fault) { print_warning("kept, since " + fault); });
}

}  // namespace

Exit add(const Arguments& arguments, const os::Environment& environment) {
  const JobStore store(environment);
  Job job{.spec = {.directory = "."}};
  apply_options(arguments, arguments.operands(), job.spec);
  if (job.spec.expr.empty())
    throw Error(Exit::usage, "no schedule given; try: zero cron add '0 9 * * *' --prompt 'your task'");
  if (job.spec.prompt.empty()) {
    job.spec.prompt = cron::default_prompt(workspace::existing_directory(job.spec.directory),
                                           config::Directories(environment).home);
  }
  check_and_pin(job, environment);
  store_new(store, job, arguments.has("run-now"), environment);
  announce("Added", store, job, arguments, environment);
  advise_newcomer(job, environment);
  return Exit::done;
}

Exit edit(const Arguments& arguments, const os::Environment& environment) {
  const JobStore store(environment);
  const Strings& operands = arguments.operands();
  Job job = store.get(operands.front());
  const cron::Spec before = job.spec;
  apply_options(arguments, {operands.begin() + 1, operands.end()}, job.spec);
  if (job.spec.directory.empty())
    print_warning("this job had no directory of its own, and now has the current one");
  check_and_pin(job, environment);
  return announce("Updated", store, store_edited(store, before, job, environment), arguments, environment);
}

Exit pause(const Arguments& arguments, const os::Environment& environment) {
  const Job job = change_job(JobStore(environment), arguments.operands().front(),
                             [](Job& stored) { stored.spec.paused = true; });
  os::print(concat("Paused cron job ", job.id, ".\n"));
  return Exit::done;
}

Exit resume(const Arguments& arguments, const os::Environment& environment) {
  const Job job = change_job(JobStore(environment), arguments.operands().front(), [&](Job& stored) {
    stored.spec.expression().require_possible();
    if (std::exchange(stored.spec.paused, false))
      stored.plan_from(cron::whole_seconds(os::now()), environment);
  });
  os::print(announcement("Resumed", job, environment));
  return Exit::done;
}

Exit remove(const Arguments& arguments, const os::Environment& environment) {
  const JobStore store(environment);
  const std::string id = store.resolve(arguments.operands().front());
  remove_job(store, id, id);
  return Exit::done;
}

Exit import_jobs(const Arguments& arguments, const os::Environment& environment) {
  const JobStore store(environment);
  if (arguments.operands().empty() && os::is_terminal(STDIN_FILENO))
    throw Error(Exit::usage, "name a file that zero cron export wrote, or pipe one in");
  const std::string file = arguments.operands().empty() ? "-" : arguments.operands().front();
  const bool dry = arguments.has("dry-run");
  std::set<std::string> named;
  for (auto& [job, before] : read_import_file(file, store, environment)) {
    const bool is_new = job.id.empty();
    const bool is_same = job.spec == before;
    if (dry) {
      os::print(concat("Would ",
                       is_new    ? "add"
                       : is_same ? "keep"
                                 : "update",
                       " cron job ", job.label(),
                       is_new || is_same ? "" : ": " + changed_fields(before, job.spec), ".\n"));
    } else {
      is_new ? store_new(store, job, false, environment)
             : void(job = store_edited(store, before, job, environment));
      os::print(announcement(is_new ? "Added" : is_same ? "Kept" : "Updated", job, environment));
    }
    named.insert(job.id);
  }
  if (arguments.has("prune")) remove_all_but(named, store, dry);
  return Exit::done;
}

}  // namespace zero::cmd::cron_verbs
