#include "gateway/bridge.hpp"

#include <algorithm>
#include <csignal>

#include "config/policy.hpp"
#include "credential/variables.hpp"
#include "gateway/lanes.hpp"
#include "gateway/worker.hpp"
#include "os/coroutine.hpp"
#include "os/file.hpp"
#include "os/stdio.hpp"
#include "setup/setup.hpp"
#include "workspace/resolve.hpp"

namespace zero::gateway {
namespace {

constexpr const char* tier_variable = "REMOTE_TASK_TIER";
constexpr const char* provider_variable = "REMOTE_TASK_PROVIDER";
constexpr const char* poll_wait_variable = "REMOTE_TASK_POLL_WAIT";
constexpr const char* recheck_variable = "REMOTE_AUTH_RECHECK_INTERVAL";

/// From the environment, or else from the file that gave the token.
struct BridgeSettings {
  BridgeSettings(const setup::Setup& setup, const credential::GatewayToken& token) {
    const auto setting = [&](const char* name, const char* otherwise) {
      for (const std::string& value :
           {credential::unquoted(setup.environment.get(name)), token.setting_beside(name)}) {
        if (!value.empty()) return value;
      }
      return std::string(otherwise);
    };
    const auto duration = [&](const char* name, const char* otherwise, Duration least) {
      const std::optional<Duration> value = parse_duration(setting(name, otherwise));
      if (value >= least && value <= 1h) return *value;
      throw Error(Exit::setup,
                  concat(name, " takes a number of seconds, from ", format_duration(least), " to 1h"));
    };
    const std::string cap = setting(tier_variable, "owner");
    terms = {tier_named(cap), setting(provider_variable, "remote")};
    if (terms.cap == Tier::guest && lowercase(cap) != "guest" && lowercase(cap) != "other")
      setup.warn(concat(tier_variable, " is not owner, team or guest, so every task runs as a guest's"));
    poll_wait = duration(poll_wait_variable, "25", 0s);
    recheck = duration(recheck_variable, "30", 100ms);
  }

  TaskPolicy terms;
  Duration poll_wait;
  Duration recheck;
};

Path workspace_of(const BridgeOptions& options, const setup::Setup& setup) {
  if (options.workspace) return workspace::existing_directory(*options.workspace);
  const std::optional<std::string> configured = setup.settings.get<std::string>("gateway.workspace");
  const std::string named = configured.value_or("~/zero-workspace");
  const Path directory = named.starts_with("~/") ? setup.directories.home / named.substr(2) : Path(named);
  if (!directory.is_absolute())
    throw Error(Exit::setup, "gateway.workspace must be an absolute path, or start with ~/");
  if (!configured) os::make_private_directory(directory);
  try {
    return workspace::existing_directory(directory);
  } catch (const Error& error) {
    throw Error(Exit::setup, concat("gateway.workspace: ", error.what()));
  }
}

credential::GatewayToken find_token(const setup::Setup& setup) {
  using namespace credential;
  const credential::Resolution finding =
      walk(token_table(setup.settings, setup.environment), host_readers(setup.environment, Commands::run));
  finding.register_in(setup.masker);
  return {finding, setup.environment, setup.warn};
}

/// Returns when the bridge is asked to stop.
void serve(const BridgeOptions& options, const setup::Setup& setup, BridgeLock& presence) {
  const credential::GatewayToken token = find_token(setup);
  const BridgeSettings tuning(setup, token);
  TokenState link(token, tuning.recheck, setup.environment, setup.masker, setup.warn);
  TaskQueue spool(directory_of(setup.environment), setup.masker, setup.warn);
  const Lanes lanes{link, spool, tuning.terms, setup.masker, setup.warn};

  std::list<os::Coroutine> loops;
  loops.emplace_back([&] { link.watch_token(); });
  loops.emplace_back([&] { lanes.acknowledge(); });
  loops.emplace_back([&] { lanes.send_results(); });
  loops.emplace_back([&] { lanes.poll(tuning.poll_wait / 1s); });
  loops.emplace_back([&] { lanes.send_heartbeats(); });
  if (options.runs_tasks) {
    const WorkerContext workplace{
        workspace_of(options, setup),
        std::min(setup.settings.level("gateway.autonomy"), config::highest_level(setup.settings)),
        credential::without_token(setup.environment)};
    for (const Tier tier : {Tier::owner, Tier::team, Tier::guest})
      loops.emplace_back([&, tier, workplace] { run_tasks(tier, workplace, spool, setup.warn); });
  }

  // Each tick finds the results that an external worker has written, and ends the back-off of queued tasks.
  for (bool is_dismissed = false; !is_dismissed;) {
    spool.gather_results();
    spool.prune_if_due();
    presence.publish(link.status());
    const bool is_idle = spool.open().empty();
    is_dismissed = os::wait_readable(presence.dismissal_fd(), os::Deadline::after(is_idle ? 1s : 100ms), [&] {
      return presence.is_outdated(link.status()) || spool.open().empty() != is_idle ||
             std::ranges::any_of(loops, &os::Coroutine::has_ended);
    });
    for (const os::Coroutine& loop : loops) {
      if (loop.has_ended()) loop.await_end();
    }
  }
}

}  // namespace

Strings tuning_variables() {
  return {tier_variable, provider_variable, poll_wait_variable, recheck_variable};
}

void run_bridge(const BridgeOptions& options, const os::Environment& environment) {
  BridgeLock presence(directory_of(environment));
  mask::Masker masker;
  const auto log = [&](const std::string& line) {
    os::print_note(concat(os::format_time(os::now(), "%FT%TZ "), masker.mask(line)));
  };
  try {
    // The bridge's own settings are the user's alone, so no project is read.
    const setup::Setup setup("/", false, environment, masker, log);
    serve(options, setup, presence);
  } catch (const Error& error) {
    presence.publish({.error = masker.mask(error.what())});
    throw Error(error.exit(), masker.mask(error.what()));
  } catch (const Stop& stop) {
    // SIGTERM is the normal way to stop a service, and the next bridge resumes the open tasks.
    if (stop.exit() != exit_for_signal(SIGTERM) && stop.exit() != exit_for_signal(SIGINT)) throw;
  }
  presence.publish({});
}

}  // namespace zero::gateway
