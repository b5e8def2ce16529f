#include <nlohmann/json.hpp>

#include "base/enum_names.hpp"
#include "command.hpp"
#include "gateway/bridge.hpp"
#include "gateway/status.hpp"
#include "gateway/task_queue.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

constexpr Option gateway_run_options[]{
    {"cwd", 'C', "DIR",
     "the workspace of tasks (default: gateway.workspace\nin the config, or else ~/zero-workspace)"},
    {"no-exec", 0, "", "run nothing: another program reads the task files\nand writes the results"},
};
constexpr Option gateway_status_options[]{json_option};

Exit run_gateway(const Arguments& arguments, const os::Environment& environment) {
  if (arguments.has("no-exec") && arguments.has("cwd"))
    throw Error(Exit::usage, "--cwd has no effect with --no-exec");
  gateway::run_bridge({!arguments.has("no-exec"), arguments.value("cwd")}, environment);
  return Exit::done;
}

Exit status(const Arguments& arguments, const os::Environment& environment) {
  constexpr EnumNames<gateway::ObservedStatus::State, 3> states{{"connected", "down", "disconnected"}};
  constexpr int exits[]{0, 10, 11};
  const Path directory = gateway::directory_of(environment);
  const gateway::ObservedStatus sighting = gateway::read_status(directory);
  const gateway::BridgeStatus& last = sighting.status;
  const gateway::QueueCounts backlog = gateway::backlog_in(directory);
  const auto unless_empty = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  if (arguments.has("json")) {
    os::print(json::pretty(
                  {{"state", states.of(sighting.state)},
                   {"pid", sighting.state == gateway::ObservedStatus::State::down ? Json() : Json(last.pid)},
                   {"gateway", unless_empty(last.gateway)},
                   {"tokenSource", unless_empty(last.token_source)},
                   {"error", unless_empty(last.error)},
                   {"lastContact", last.last_ok ? Json(os::rfc3339(*last.last_ok)) : Json()},
                   {"open", backlog.open},
                   {"undelivered", backlog.undelivered}}) +
              '\n');
  } else {
    os::print(concat(sighting.describe(), "\n", count_of(backlog.open, "task"), " open, ",
                     count_of(backlog.undelivered, "result"), " undelivered\n"));
  }
  return static_cast<Exit>(exits[static_cast<size_t>(sighting.state)]);
}

constexpr Command gateway_verbs[]{
    {.name = "run",
     .summary = "run the bridge until SIGTERM; a second one exits 75",
     .syntax = {.usage = "gateway run [OPTION...]", .options = gateway_run_options},
     .run = run_gateway},
    {.name = "status",
     .summary = "exit 0 if the bridge is connected, 10 if it is down, 11 if it runs but is not connected",
     .syntax = {.usage = "gateway status [--json]", .options = gateway_status_options},
     .run = status},
};

}  // namespace

extern const Command gateway_command{
    .name = "gateway",
    .summary = "answer the tasks of a remote gateway",
    .syntax =
        {.description =
             R"(The bridge polls a gateway for tasks, stores each, runs it as zero exec, and posts the result. It only
dials out. No task runs twice, and one that was interrupted resumes its session.

The owner's tasks run at gateway.autonomy in the config (default read), and continue their channel's
session. The team's run at low at most. A guest's get an empty directory, no shell and no network.

The token is https://HOST/PATH|SECRET; zero credential check gateway shows where it is looked for.
These are read from the environment, or else from the token's file:
  REMOTE_TASK_URL               the gateway, for a token that names none
  REMOTE_TASK_TIER              the highest tier of any task: owner (default), team or guest
  REMOTE_TASK_PROVIDER          the source of a task that names none (default remote)
  REMOTE_TASK_POLL_WAIT         seconds for which a poll is held (default 25)
  REMOTE_AUTH_RECHECK_INTERVAL  seconds between looks at the file of a refused token (default 30)

Tasks are in ~/.local/share/zero/gateway/tasks/ID.txt. With --no-exec, answer one by renaming a file to
results/ID.txt beside that directory.)",
         .examples = R"(zero credential set gateway < token.txt
zero gateway run -C ~/project
zero gateway status)"},
    .verbs = gateway_verbs,
};

}  // namespace zero::cmd
