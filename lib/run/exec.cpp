#include "run/exec.hpp"

#include <nlohmann/json.hpp>

#include "os/signals.hpp"
#include "run/run.hpp"
#include "setup/worktree.hpp"
#include "upkeep/retention.hpp"

namespace zero::run {
namespace {

void warn_of_unsupported_variables(const setup::Setup& setup) {
  for (const char* name : {"ZERO_NOTIFY_WEBHOOK_URL", "ZERO_FORMAT_ON_WRITE", "ZERO_TRACE"}) {
    if (!setup.environment.get(name).empty())
      setup.warn(concat(name, " is a variable of the Go program that this zero lacks; it has no effect"));
  }
}

/// In a worktree, config and trust are still those of the checkout that it was made from.
setup::Plan make_plan(const setup::Options& options, const Journal& journal, const setup::Setup& setup) {
  setup::Plan plan(options);
  journal.complete(plan);
  const bool moves = options.worktree && !options.list_tools && !journal.project();
  if (moves) plan.move_to(setup::enter_worktree(*options.worktree, setup.directory, setup));
  // As one of the roots, that checkout has its secrets hidden from commands.
  if (moves || journal.project()) plan.bounds.readable.push_back(setup.directory);
  plan.apply_extensions(setup);
  return plan;
}

std::optional<JsonSchema> load_schema(const setup::Plan& plan, const setup::Setup& setup) {
  if (!plan.output_schema) return std::nullopt;
  const Path path = setup.directory / *plan.output_schema;
  const std::string text = setup::read_option_file("--output-schema", path, MiB);
  try {
    return JsonSchema(json::parse(text, json::Comments::allowed), JsonSchema::Formats::checked);
  } catch (const Error& error) {
    throw Error(Exit::usage, concat("--output-schema: ", path, ": ", error.what()));
  }
}

/// --replay names a session unless there is a file of that name.
std::optional<SessionReplay> session_to_replay(const setup::Options& options, const setup::Setup& setup) {
  std::error_code absent;
  if (!options.replay || !session::is_valid_id(*options.replay) ||
      std::filesystem::exists(setup.directory / *options.replay, absent))
    return std::nullopt;
  SessionReplay replay(session::Store(setup.directories.data), options);
  if (options.input.interactive)
    throw Error(Exit::usage, "with --interactive, --replay takes a file of turns");
  return replay;
}

/// From the command line to the first request. The parts are made in the order in which their faults should
/// be reported.
Exit set_up_and_run(const setup::Options& options, const os::Environment& environment,
                    output::Reporter& reporter) {
  if (options.timeout > 0ms) os::set_time_limit(options.timeout);
  Journal journal(options, config::Directories(environment).data);
  const setup::Setup setup(journal.project().value_or(journal.directory()), options.trust_project,
                           environment, reporter.masker, reporter.warn);
  setup.trust.report(setup.warn);
  warn_of_unsupported_variables(setup);
  const setup::Plan plan = make_plan(options, journal, setup);
  if (plan.timeout != options.timeout) os::set_time_limit(plan.timeout);
  const auto user = options.input.interactive
                        ? std::make_unique<interactive::Channel>(*reporter.json, reporter.masker)
                        : nullptr;
  Workbench bench(plan, setup, reporter.events, user.get());
  if (options.list_tools) return reporter.list_tools(bench.toolbox().available());

  const std::optional<JsonSchema> schema = load_schema(plan, setup);
  std::optional<SessionReplay> replay = session_to_replay(options, setup);
  const ChosenModel model =
      replay ? replay_of("", "the session " + replay->id())
             : choose_model(plan, setup, std::bind_front(&Workbench::fit_results_to, &bench));
  bench.fit_results_to(model.info);
  const std::optional<Task> task = user     ? await_first_message(*user, model, bench, journal)
                                   : replay ? replay->task()
                                            : read_task(plan, model.info, bench.context(), setup.warn);
  if (!task) return reporter.end({Exit::done});

  Run run({plan, setup, reporter, journal, bench, model, schema ? &*schema : nullptr}, task->message());
  const Exit exit = run.perform([&] {
    return user ? run.converse(*user) : replay ? run.replay(*replay) : run.work_on(*task);
  });
  // After a signal, nobody should have to wait for this.
  if (exit < exit_for_signal(0))
    upkeep::apply_retention(setup.settings, environment, journal.log() ? journal.log()->id() : "",
                            setup.warn);
  return exit;
}

}  // namespace

Exit exec(const setup::Options& options, const os::Environment& environment) {
  output::Reporter reporter(options, environment);
  try {
    return set_up_and_run(options, environment, reporter);
  } catch (const std::exception& error) {
    if (reporter.has_ended()) throw;
    const agent::Outcome outcome = outcome_of(error);
    return reporter.end({.exit = outcome.exit, .reason = outcome.reason, .obstacles = outcome.obstacles});
  }
}

void report_usage_failure(setup::OutputFormat format, const Failure& failure) {
  if (format != setup::OutputFormat::text)
    output::JsonOutput(format).emit(event::RunEnded{failure.exit(), failure.what()});
}

}  // namespace zero::run
