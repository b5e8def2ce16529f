#include "run/exec.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include "agent/agent.hpp"
#include "base/utf8.hpp"
#include "os/signals.hpp"
#include "os/stdio.hpp"
#include "run/broadcast.hpp"
#include "run/console.hpp"
#include "run/instructions.hpp"
#include "run/model_setup.hpp"
#include "run/system_prompt.hpp"
#include "run/task.hpp"
#include "run/tool_list.hpp"
#include "run/workbench.hpp"
#include "session/recorder.hpp"

namespace zero::run {
namespace {

constexpr int64_t default_max_turns = 80;
constexpr size_t unbounded_columns = 200;

Console::Settings console_settings(const Options& options, const os::Environment& environment) {
  const bool text = options.output == OutputFormat::text;
  const bool watched = os::is_terminal(STDERR_FILENO);
  return {.prints_answer = text,
          // With a schema, stdout must hold nothing that has not been validated.
          .streams = text && !options.output_schema && os::is_terminal(STDOUT_FILENO),
          .shows_progress = options.verbose || (text && watched),
          .colour = watched && environment.get("NO_COLOR").empty() && environment.get("TERM") != "dumb",
          .columns = watched ? os::terminal_columns(STDERR_FILENO) : unbounded_columns};
}

JsonSchema load_schema(const Path& path) {
  const std::string text = read_option_file("--output-schema", path, MiB);
  try {
    return JsonSchema(json::parse(text, json::Comments::allowed));
  } catch (const Error& error) {
    throw Error(Exit::usage, concat("--output-schema: ", path, ": ", error.what()));
  }
}

/// Wires the parts together. They are members, built in the order in which their faults should be reported,
/// so that finish() can tell of as many as were built.
class Run {
 public:
  Run(const Options& options, const os::Environment& environment)
      : options_(options), environment_(environment), console_(console_settings(options, environment)) {
    events_.add(console_);
    if (options.output != OutputFormat::text) events_.add(json_.emplace(options.output));
  }

  agent::Outcome perform() {
    if (options_.timeout > 0ms) os::set_time_limit(options_.timeout);
    const Setup& setup =
        setup_.emplace(options_.bounds.folder, options_.trust_project, environment_, masker_, warn_);
    setup.trust.report(warn_);
    Workbench& bench = bench_.emplace(options_, setup, events_);
    if (options_.list_tools) {
      print_tools(bench.toolbox().available(), json_ ? &*json_ : nullptr);
      return {};
    }
    if (options_.output_schema) schema_.emplace(load_schema(setup.folder / *options_.output_schema));
    const ChosenModel chosen = choose_model(options_, setup);
    bench.fit_results_to(chosen.info.context_window);
    events_.add(budget_.emplace(options_.caps, chosen.info.price));

    Conversation conversation = new_conversation();
    UserMessage task = read_task(options_.input, chosen.info, bench.context(), warn_);
    for (const auto& attachment : bench.attachments()) events_.add(*attachment);
    start(chosen, conversation);
    for (const auto& attachment : bench.attachments()) attachment->review_task(task);
    const int64_t max_turns =
        options_.max_turns.value_or(setup.settings.get<int64_t>("maxTurns").value_or(default_max_turns));
    return agent::Agent({conversation, *chosen.model, bench.toolbox(), *budget_, masker_, events_, demands(),
                         max_turns})
        .run(std::move(task));
  }

  void finish(const agent::Outcome& outcome) {
    if (options_.list_tools && options_.output == OutputFormat::json && outcome.exit == Exit::done) return;
    event::RunEnded end{outcome.exit, outcome.reason};
    if (bench_) end.refusals = bench_->toolbox().refusals();
    if (budget_)
      std::tie(end.requests, end.tokens, end.cost) =
          std::tuple(budget_->requests(), budget_->tokens(), budget_->cost());
    events_.emit(end);
  }

 private:
  Conversation new_conversation() {
    const std::vector<ToolSpec> tools = bench_->toolbox().offered();
    std::string prompt =
        system_prompt({.level = bench_->level(),
                       .tools = tools,
                       .options = options_,
                       .schema = schema_ ? json::dump(schema_->document()) : "",
                       .instructions = load_instructions(bench_->workspace(), setup_->folders.config, warn_),
                       .workspace = bench_->workspace()});
    for (const auto& attachment : bench_->attachments()) prompt += attachment->briefing();
    return {masker_.mask(utf8::repair(prompt)), tools};
  }

  agent::Demands demands() {
    agent::Demands demands{.schema = schema_ ? &*schema_ : nullptr,
                           .verify_command = options_.verify.value_or("")};
    if (options_.verify) demands.verify = [this] { return bench_->verify(*options_.verify); };
    demands.objection_to = [this](std::string_view answer) -> std::optional<std::string> {
      for (const auto& attachment : bench_->attachments()) {
        if (std::optional<std::string> objection = attachment->objection_to(answer)) return objection;
      }
      return std::nullopt;
    };
    return demands;
  }

  void start(const ChosenModel& chosen, const Conversation& conversation) {
    std::string why_not_recorded;
    try {
      const Path data = setup_->folders.data;
      if (data.empty()) throw Error("HOME is not set");
      events_.add(recorder_.emplace(log_.emplace(data)));
    } catch (const Error& error) {
      why_not_recorded = error.what();
    }
    events_.emit(event::RunStarted{log_ ? log_->id() : "", bench_->workspace().folder(), chosen.provider,
                                   chosen.name, chosen.info.id, bench_->level(), !options_.unsafe,
                                   conversation});
    if (!log_) warn_("this run is not recorded: " + why_not_recorded);
  }

  const Options& options_;
  const os::Environment& environment_;
  mask::Masker masker_;
  Broadcast events_{masker_};
  config::Warn warn_ = [this](const std::string& message) { events_.warn(message); };
  Console console_;
  std::optional<JsonOutput> json_;
  std::optional<Setup> setup_;
  std::optional<Workbench> bench_;
  std::optional<JsonSchema> schema_;
  std::optional<usage::Budget> budget_;
  std::optional<session::Log> log_;
  std::optional<session::Recorder> recorder_;
};

}  // namespace

Exit exec(const Options& options, const os::Environment& environment) {
  Run run(options, environment);
  agent::Outcome outcome;
  try {
    outcome = run.perform();
  } catch (const Failure& failure) {
    outcome = {failure.exit(), failure.what()};
  } catch (const std::exception& error) {
    outcome = {Exit::failure, concat("internal error: ", error.what())};
  }
  run.finish(outcome);
  return outcome.exit;
}

void report_usage_failure(OutputFormat format, const Failure& failure) {
  if (format != OutputFormat::text) JsonOutput(format).emit(event::RunEnded{failure.exit(), failure.what()});
}

}  // namespace zero::run
