#include "verbs.hpp"

#include <nlohmann/json.hpp>

#include "exec_options.hpp"
#include "os/stdio.hpp"
#include "session/store.hpp"

namespace zero::cmd::daemon_verbs {
namespace {

/// Flags of `exec` that a queued run can't have, and why.
constexpr NamePair flags_without_queue[]{
    {"use-spec approve", "it could not be resumed; use zero exec, or zero approvals approve"},
    {"no-session fork", "it is resumed and replayed from a session of its own"},
    {"interactive input-format list-tools verbose help", "nobody is at its other end"},
};

}  // namespace

std::string required(const Arguments& arguments, std::string_view option) {
  if (arguments.value(option).value_or("").empty())
    throw Error(Exit::usage, concat("--", option, " is needed; see --help"));
  return arguments.value(option).value();
}

Path path_given(const Arguments& arguments, std::string_view option) {
  return arguments.has(option) ? std::filesystem::absolute(arguments.paths(option).front()) : Path();
}

child::Flags exec_flags_in(const Arguments& arguments) {
  for (const auto& [names, reason] : flags_without_queue) {
    for (const std::string& name : split(names, " ")) {
      if (arguments.has(name))
        throw Error(Exit::usage, concat("a run of the daemon can't have --", name, ", since ", reason));
    }
  }
  child::Flags flags = child::Flags(arguments.passed_on(exec_options)).remove("prompt cwd output-format");
  // A value of these that can't be a name is a piece of the prompt.
  for (const char* name : {"resume", "worktree"}) {
    if (flags.get(name) && !session::is_valid_id(*flags.get(name))) flags.remove(name).add_switch(name);
  }
  return flags;
}

std::optional<Json> status_if_up(const daemon::DaemonClient& client) {
  try {
    Json status = json::member(client.ask({{"type", "status"}}), "status");
    status["running"] = true;
    return status;
  } catch (const daemon::NotRunning&) {
    return std::nullopt;
  }
}

Exit print_reply(const Arguments& arguments, const Json& json, const std::string& text) {
  os::print(arguments.has("json") ? json::pretty(json) + '\n' : text);
  return Exit::done;
}

}  // namespace zero::cmd::daemon_verbs
