#include <csignal>
#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"
#include "run/run.hpp"

namespace zero::run {

std::optional<Task> await_first_message(interactive::Channel& user, const ChosenModel& model,
                                        Workbench& bench, Journal& journal) {
  Json tools = Json::array();
  for (const ToolSpec& tool : bench.toolbox().available()) {
    tools.push_back({{"name", tool.name},
                     {"sideEffect", name_of(tool.effect)},
                     {"permission", bench.permissions().offers(tool) ? "allow" : "prompt"}});
  }
  user.tell("ready", {{"sessionId", journal.log() ? journal.log()->id() : ""},
                      {"cwd", bench.workspace().directory().native()},
                      {"provider", model.provider},
                      {"model", model.name},
                      {"autonomy", name_of(bench.level())},
                      {"contextWindow", model.info.context_window},
                      {"tools", tools}});
  const interactive::TurnRequest* first = user.await_turn_request();
  if (!first) return std::nullopt;
  return UserMessage{bench.context().masker.mask(first->message.text)};
}

/// Each turn is a run in the log, so that between turns a session is as whole as between runs.
agent::Outcome Run::converse(interactive::Channel& user) {
  agent::Outcome outcome;
  for (bool first = true; user.await_turn_request(); first = false) {
    if (!first) record(beginning());
    outcome = take_turn(user);
    const event::RunEnded end = ending({outcome.exit, masker_.mask(outcome.reason), outcome.obstacles});
    record(end);
    Json fields = run_end_json(end);
    fields["contextTokens"] = agent_.context_tokens();
    user.tell("turn_end", std::move(fields));
  }
  return outcome;
}

/// An Error ends the turn alone. A Stop ends the run.
agent::Outcome Run::take_turn(interactive::Channel& user) {
  interactive::TurnRequest request = user.take_turn();
  agent::Outcome outcome;
  const auto work = [&] {
    bench_.workspace().secrets().expire();
    extension::Expansion expansion =
        setup::expanded_message(std::move(request.message.text), parts_.plan, parts_.setup);
    request.message.text = std::move(expansion.prompt);
    Task task = task_from(std::move(request.message), parts_.plan.input, parts_.model.info, bench_.context(),
                          parts_.setup.warn);
    task.inline_commands = std::move(expansion.inline_commands);
    return work_on(std::move(task));
  };
  try {
    const os::Coroutine turn([&] { outcome = request.compacts ? agent_.compact() : work(); });
    if (user.attend(turn)) return outcome;
  } catch (const Error& error) {
    agent_.cut_short();
    return {error.exit(), error.what()};
  }
  if (agent_.cut_short()) agent_.tell("The user cancelled that turn.");
  return {exit_for_signal(SIGINT), "cancelled"};
}

void Run::record(const Event& event) {
  if (tracker_) tracker_->emit(event);
  if (recorder_) recorder_->emit(event);
}

}  // namespace zero::run
