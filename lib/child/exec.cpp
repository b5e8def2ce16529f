#include "child/exec.hpp"

#include <nlohmann/json.hpp>
#include "os/wait.hpp"
#include "protocol/event_json.hpp"

namespace zero::child {
namespace {

os::Command command_for(const Launch& launch) {
  os::Command command{{os::own_program(), "exec", "-o", "stream-json"}, launch.environment, launch.folder};
  command.arguments.insert(command.arguments.end(), launch.arguments.begin(), launch.arguments.end());
  return command;
}

}  // namespace

Exec::Exec(const Launch& launch)
    : process_(command_for(launch), GiB, launch.converses || !launch.input.empty()) {
  process_.send(launch.input);
  if (!launch.converses) process_.close_input();
}

void Exec::pump() {
  if (has_ended()) return;
  process_.pump();
  while (const std::optional<std::string> line = process_.next_line()) take(json::parse_or_null(*line));
  if (has_ended()) conclude();
}

void Exec::send(const Json& line) {
  process_.send(json::dump(line) + '\n');
}

const Summary& Exec::wait() {
  while (!has_ended()) {
    std::vector<pollfd> fds;
    add_awaited(fds);
    os::wait_for(fds, os::Deadline::never());  // the child has its own time limit
    pump();
  }
  return summary_;
}

const Summary& Exec::stop() {
  process_.finish();
  while (!has_ended()) pump();
  return summary_;
}

void Exec::take(const Json& event) {
  const std::string& type = json::text(event, "type");
  if (type == "run_start") summary_.session_id = json::text(event, "sessionId");
  if (type == "final") summary_.answer = json::text(event, "text");
  if (type == "usage") {
    summary_.tokens += json::count(event, "totalTokens");
    if (const Json& dollars = json::member(event, "costUsd"); dollars.is_number()) {
      summary_.cost = Money{summary_.cost.value_or(Money()).nanos + Money::from_dollars(dollars).nanos};
    }
  }
  if (type == "run_end") {
    announced_ = static_cast<Exit>(json::count(event, "exitCode"));
    summary_.reason = json::text(event, "reason");
    summary_.obstacles = obstacles_in(event);
    // What its specialists used shows only here.
    const Json& all = json::member(event, "usage");
    summary_.tokens = std::max(summary_.tokens, json::count(all, "totalTokens"));
    if (const Json& dollars = json::member(all, "costUsd"); dollars.is_number() && summary_.cost)
      summary_.cost = std::max(*summary_.cost, Money::from_dollars(dollars));
  }
  if (on_event && !type.empty()) on_event(event);
}

void Exec::conclude() {
  summary_.exit = static_cast<Exit>(process_.finish());
  if (announced_ == summary_.exit) return;
  const Strings errors = split(process_.last_errors(), "\n");
  summary_.reason = concat("zero exec ended abruptly with status ", static_cast<int>(summary_.exit),
                           errors.empty() ? "" : ": " + errors.back());
  if (summary_.exit == Exit::done) summary_.exit = Exit::failure;
}

}  // namespace zero::child
