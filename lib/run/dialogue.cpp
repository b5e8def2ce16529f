#include "run/dialogue.hpp"

#include <csignal>
#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"

namespace zero::run {
namespace {

/// An Error ends the turn alone. A Stop ends the run.
agent::Outcome carry_out(Order order, const Dialogue& dialogue) {
  agent::Outcome outcome;
  try {
    const os::Coroutine turn([&] {
      outcome = order.compacts ? dialogue.agent.compact() : dialogue.work(std::move(order.message));
    });
    if (dialogue.channel.attend(turn)) return outcome;
  } catch (const Error& error) {
    dialogue.agent.cut_short();
    return {error.exit(), error.what()};
  }
  if (dialogue.agent.cut_short()) dialogue.agent.tell("The user cancelled that turn.");
  return {exit_for_signal(SIGINT), "cancelled"};
}

}  // namespace

std::optional<UserMessage> open_dialogue(Channel& channel, const ChosenModel& chosen, Workbench& bench,
                                         const std::string& resumed_session) {
  Json tools = Json::array();
  for (const ToolSpec& tool : bench.toolbox().available()) {
    tools.push_back({{"name", tool.name},
                     {"sideEffect", name_of(tool.effect)},
                     {"permission", bench.permissions().offers(tool) ? "allow" : "prompt"}});
  }
  channel.tell("ready", {{"sessionId", resumed_session},
                         {"cwd", bench.workspace().folder().native()},
                         {"provider", chosen.provider},
                         {"model", chosen.name},
                         {"autonomy", name_of(bench.level())},
                         {"contextWindow", chosen.info.context_window},
                         {"tools", tools}});
  const Order* first = channel.await_order();
  if (!first) return std::nullopt;
  return UserMessage{bench.context().masker.mask(first->message.text)};
}

agent::Outcome Dialogue::hold() const {
  agent::Outcome outcome;
  for (bool first = true; channel.await_order(); first = false) {
    if (!first) open_run();
    outcome = carry_out(channel.take_order(), *this);
    Json fields = run_end_json(close_run(outcome));
    fields["contextTokens"] = agent.context_tokens();
    channel.tell("turn_end", std::move(fields));
  }
  return outcome;
}

}  // namespace zero::run
