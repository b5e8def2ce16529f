#include "service/installation.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "credential/gateway_token.hpp"
#include "credential/variables.hpp"
#include "cron/health.hpp"
#include "daemon/places.hpp"
#include "gateway/status.hpp"
#include "os/file.hpp"

namespace zero::service {
namespace {

ServiceHealth health_of_bridge(const gateway::ObservedStatus& sighting, os::Time since) {
  using enum ServiceHealth::Kind;
  if (sighting.state == gateway::ObservedStatus::State::connected) return {working, sighting.describe()};
  return {!sighting.status.error.empty() && sighting.status.written >= since ? failed : not_yet,
          sighting.describe()};
}

CheckResult check_from(const ServiceName& service, const ServiceHealth& health, const std::string& fix) {
  const bool working = health.kind == ServiceHealth::Kind::working;
  return {working ? CheckResult::Result::pass : CheckResult::Result::fail, std::string(service.name),
          health.detail, working ? "" : fix};
}

}  // namespace

os::Environment environment_of(const ServiceScope& scope, const os::Environment& callers) {
  if (scope.user.empty()) return callers;
  const auto in_name = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "_.-@"); };
  if (scope.user.starts_with('-') || !std::ranges::all_of(scope.user, in_name))
    throw Error(Exit::usage, "--user takes the name of a user");
  // A static program can't ask the host's name services by itself.
  const std::optional<os::Captured> said =
      HostPrograms(credential::without_keys(callers, {}), HostPrograms::usual_timeout)
          .run({"getent", "passwd", scope.user});
  if (!said) throw Error(Exit::setup, "--user needs getent, which is not installed");
  std::string_view fields = said->out;
  for (int skipped = 0; skipped < 5; ++skipped) fields = cut(fields, ':').second;
  const Path home = cut(fields, ':').first;
  if (said->status != 0 || !home.is_absolute())
    throw Error(Exit::usage, concat("there is no user '", scope.user, "' with a home directory"));
  os::Environment theirs = callers;
  theirs.set("HOME", home);
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) theirs.unset(name);
  return theirs;
}

Installation::Installation(const ServiceScope& whose, const setup::Setup& setup, Duration timeout)
    : scope(whose),
      host(setup.environment_for_user_commands(), timeout),
      systemd(host, whose.system),
      setup_(setup) {
  if (setup.directories.home.empty())
    throw Error(Exit::setup, "the services need a home directory; set HOME");
}

Path Installation::unit_path(const ServiceName& service) const {
  return (scope.system ? Path("/etc/systemd/system")
                       : setup_.directories.config.parent_path() / "systemd/user") /
         service.unit;
}

std::vector<InstalledUnit> Installation::units() const {
  std::vector<InstalledUnit> all;
  if (systemd.is_absent()) return all;
  for (const ServiceName& service : services) {
    InstalledUnit& unit = all.emplace_back(
        InstalledUnit{service, unit_path(service), std::nullopt, systemd.state_of(service.unit)});
    unit.text = os::read_small_file(unit.path, MiB);
    if (!unit.text && !unit.state.file.empty()) unit.text = os::read_small_file(unit.state.file, MiB);
  }
  return all;
}

Crontab Installation::crontab_if_any() const {
  try {
    return read_crontab(host, scope.user).value_or(Crontab());
  } catch (const Error& error) {
    setup_.warn(error.what());
    return {};
  }
}

ServiceHealth Installation::health_of_unit(const ServiceName& service, os::Time since) const {
  using enum ServiceHealth::Kind;
  const UnitState state = systemd.state_of(service.unit);
  const gateway::ObservedStatus sighting = gateway::read_status(gateway::directory_of(setup_.environment));
  if (!state.is_active()) {
    const bool says_why = &service == &bridge && health_of_bridge(sighting, since).kind == failed;
    return {state.pid == 0 ? failed : not_yet,
            says_why ? sighting.describe() : concat("not running: ", service.unit, " is ", state.active)};
  }
  if (&service == &bridge && sighting.status.pid == state.pid) return health_of_bridge(sighting, since);
  if ((&service == &scheduler && cron::health(setup_.environment).scheduler_is_up) ||
      (&service == &daemon_service && daemon::Places(setup_.environment).is_served()))
    return {working, concat("running as process ", state.pid)};
  return {not_yet, concat("not at work, though ", service.unit, " is active")};
}

ServiceHealth Installation::health_under_cron(const ServiceName& service, os::Time since) const {
  if (&service == &bridge)
    return health_of_bridge(gateway::read_status(gateway::directory_of(setup_.environment)), since);
  if (&service == &daemon_service) {
    return daemon::Places(setup_.environment).is_served()
               ? ServiceHealth{ServiceHealth::Kind::working, "running"}
               : ServiceHealth{ServiceHealth::Kind::not_yet,
                               "not started by cron; is a cron daemon running?"};
  }
  const std::optional<os::Time> tick = cron::health(setup_.environment).last_tick;
  if (tick >= since)
    return {ServiceHealth::Kind::working, "ticked by cron, last at " + os::format_time(*tick, "%FT%TZ")};
  return {ServiceHealth::Kind::not_yet, "not ticked by cron; is a cron daemon running?"};
}

bool Installation::has_gateway_credential() const {
  using namespace credential;
  const credential::Resolution finding = walk(token_table(setup_.settings, setup_.environment),
                                              host_readers(setup_.environment, Commands::assumed));
  return std::ranges::any_of(finding.candidates,
                             [](const Candidate& one) { return one.state != Candidate::State::absent; });
}

Checks Installation::verify() const {
  constexpr Duration two_ticks = 130s;
  const std::vector<InstalledUnit> all = units();
  const std::string block = crontab_if_any().block;
  Checks checks;
  for (const ServiceName& service : services) {
    const auto unit = std::ranges::find_if(
        all, [&](const InstalledUnit& one) { return &one.service == &service && one.text; });
    if (unit != all.end()) {
      std::ranges::move(verify_unit(*unit), std::back_inserter(checks));
    } else if (has_line_for(service, block)) {
      checks.push_back(check_from(service, health_under_cron(service, os::now() - two_ticks),
                                  "start cron, and run zero doctor"));
    } else if (&service == &bridge && !checks.empty() && has_gateway_credential()) {
      checks.push_back({CheckResult::Result::fail, std::string(service.name),
                        "not installed, though there is a token", "zero hatch-install"});
    }
  }
  return checks;
}

Checks Installation::verify_unit(const InstalledUnit& unit) const {
  using enum CheckResult::Result;
  const std::string name = unit.service.unit;
  return {!unit.state.enabled ? CheckResult{fail, name, "not enabled", systemd.spelled({"enable", name})}
          : unit.is_foreign() ? CheckResult{note, name, "enabled, and not written by zero hatch-install"}
                              : CheckResult{pass, name, "enabled"},
          check_from(unit.service, health_of_unit(unit.service, os::Time()),
                     concat("see ", systemd.spelled({"status", name}), ", and run zero hatch-install"))};
}

}  // namespace zero::service
