#include "child/exec.hpp"

#include <algorithm>

#include "base/overloaded.hpp"

namespace zero::child {
namespace {

Workers::Busy start(const ExecLaunch& launch) {
  Strings flags{"-o", "stream-json"};
  std::ranges::copy(launch.flags.words(), std::back_inserter(flags));
  if (launch.workers) return launch.workers->start(flags, launch.input, launch.directory);
  flags.insert(flags.begin(), {os::own_program(), "exec"});
  const bool is_interactive = launch.flags.get("interactive").has_value();
  auto process = std::make_unique<Workers::Worker>(os::Program{flags, launch.environment, launch.directory},
                                                   GiB, is_interactive || !launch.input.empty());
  process->send(launch.input);
  if (!is_interactive) process->close_input();
  return process;
}

}  // namespace

Exec::Exec(const ExecLaunch& launch, EventHandler on_event)
    : workers_(launch.workers), process_(start(launch)), on_event_(std::move(on_event)) {
  summary_.pid = process_->pid();
}

const RunSummary& Exec::wait() {
  // There is no deadline, since the child has its own time limit.
  while (const std::optional<std::string> line = process_->await_line()) {
    if (workers_ && *line == Workers::idle_line) {
      workers_->give_back(std::move(process_));
      summary_.exit = Exit::done;
      return summary_;
    }
    take(parse_event(*line));
  }
  summary_.exit = static_cast<Exit>(process_->finish());
  if (announced_ == summary_.exit) return summary_;
  const Strings errors = split(process_->last_errors(), "\n");
  summary_.reason = concat("zero exec ended abruptly with status ", static_cast<int>(summary_.exit),
                           errors.empty() ? "" : ": " + errors.back());
  if (summary_.exit == Exit::done) summary_.exit = Exit::failure;
  return summary_;
}

const RunSummary& Exec::stop() {
  process_->finish();
  return wait();
}

void Exec::take(const Event& event) {
  std::visit(Overloaded{[&](const Started& started) { summary_.session_id = started.session_id; },
                        [&](const Answer& answer) { summary_.answer = answer.text; },
                        [&](const Usage& usage) {
                          summary_.tokens += usage.tokens;
                          summary_.cost = known_sum(summary_.cost, usage.cost);
                        },
                        [&](const Ended& end) {
                          if (end.is_turn) return;
                          announced_ = end.exit;
                          summary_.reason = end.reason;
                          summary_.obstacles = end.obstacles;
                          // Only the last event includes what the child's specialists used.
                          summary_.tokens = end.usage.tokens;
                          if (summary_.cost) summary_.cost = std::max(summary_.cost, end.usage.cost);
                        },
                        [](const auto&) {}},
             event);
  if (on_event_) on_event_(event);
}

}  // namespace zero::child
