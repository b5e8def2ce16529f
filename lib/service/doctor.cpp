#include "service/doctor.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/version.hpp"
#include "cron/health.hpp"
#include "gateway/status.hpp"
#include "gateway/task_queue.hpp"
#include "hooks/health.hpp"
#include "model/selection.hpp"
#include "net/tls.hpp"
#include "sandbox/probe.hpp"
#include "service/credential_check.hpp"
#include "service/installation.hpp"
#include "setup/grants.hpp"
#include "upkeep/retention.hpp"

namespace zero::service {
namespace {

using enum CheckResult::Result;

Checks examine_provider(const setup::Setup& setup) {
  const model::Selection chosen =
      model::select(setup.settings, setup.environment, {.trusts_project = setup.trust.allows("config")});
  return {
      {pass, "provider",
       concat(chosen.provider.name, " at ", chosen.provider.base_url.shown(), ", model ", chosen.model.id)}};
}

Checks examine_credentials(const setup::Setup& setup, bool live) {
  Checks checks;
  for (CredentialReport& report : inspect_credentials(setup, "", credential::Commands::run)) {
    if (live) ask_server(report, setup);
    checks.push_back(report.summary());
    checks.back().name.insert(0, "credential ");
  }
  return checks;
}

/// There is nothing to say of sound ones.
Checks examine_grants(const setup::Setup& setup) {
  setup::check_policy(setup.settings);
  setup::check_grants({}, setup.settings);
  return {};
}

Checks examine_tls(const setup::Setup& setup) {
  const net::CertificateStore trust(setup.environment);
  return {{pass, "tls",
           concat(net::supports_tls_1_3() ? "1.2 and 1.3" : "1.2 only", ", trusting ", trust.source())}};
}

Checks examine_sandbox(const setup::Setup& setup) {
  const sandbox::ProbeResult findings = sandbox::probe_guarantees(setup.environment);
  Strings lacking;
  for (const sandbox::Guarantee& guarantee : findings.guarantees) {
    if (!guarantee.holds) lacking.emplace_back(guarantee.name);
  }
  if (lacking.empty())
    return {{pass, "sandbox", concat("all ", findings.guarantees.size(), " guarantees hold")}};
  return {{note, "sandbox", "these don't hold here: " + join(lacking, ", "), "see zero sandbox status"}};
}

Checks examine_store(const setup::Setup& setup) {
  constexpr size_t little_room = 64 * MiB;
  const Path& data = setup.directories.data;
  if (data.empty()) return {{fail, "store", "there is no home directory, so no run is recorded", "set HOME"}};
  Path directory = data;  // or the one in which it will be made
  struct stat status {};
  while (stat(directory.c_str(), &status) != 0 && directory.has_relative_path())
    directory = directory.parent_path();
  if (!S_ISDIR(status.st_mode)) throw Error(concat(directory, " is not a directory"));
  if (access(directory.c_str(), W_OK | X_OK) != 0) throw SystemError(concat("cannot write in ", directory));
  std::error_code unknown;
  const size_t room = std::filesystem::space(directory, unknown).available;
  if (room < little_room)
    return {{fail, "store", concat(data, " has only ", room / MiB, " MiB free"), "make room on that disk"}};
  if (directory == data && (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    return {{note, "store", concat("others can look in ", data), concat("chmod 700 ", data)}};
  return {{pass, "store", data}};
}

Checks examine_hooks(const setup::Setup& setup) {
  const hooks::Loaded loaded = hooks::check_health(setup.directory, setup.environment);
  Checks checks;
  for (const hooks::Problem& problem : loaded.problems)
    checks.push_back({problem.fatal ? fail : note, "hooks", problem.what, problem.fix});
  if (checks.empty()) checks.push_back({pass, "hooks", count_of(loaded.hooks.size(), "hook")});
  return checks;
}

/// After a passing fault, --if may skip the job for weeks, and no run then shows that the fault has passed.
CheckResult examine_failing_job(const cron::Job& job) {
  constexpr int64_t lasting_failures = 3;
  const cron::Tally& tally = job.tally;
  return {(tally.last && tally.last->went_wrong()) || tally.failures >= lasting_failures ? fail : note,
          "jobs",
          concat(job.label(), " has ", tally.failures_shown(),
                 tally.last_failure ? ": " + tally.last_failure->reason : ""),
          "see zero cron runs " + job.label()};
}

Checks examine_jobs(const setup::Setup& setup) {
  const cron::Health health = cron::health(setup.environment);
  Checks checks;
  for (const std::string& fault : health.broken)
    checks.push_back({fail, "jobs", fault, "fix its file, or remove it with zero cron rm"});
  if (health.scheduled > 0 && !health.is_ticking()) {
    checks.push_back({fail, "jobs",
                      concat("no scheduler is running for ", count_of(health.scheduled, "active job")),
                      "zero hatch-install"});
  } else if (!health.overdue.empty()) {
    checks.push_back(
        {fail, "jobs", "overdue: " + join(health.overdue, ", "), "see why with zero cron run --once"});
  }
  if (health.is_ticking() && health.last_tick &&
      strverscmp(health.scheduler_version.c_str(), std::string(version()).c_str()) < 0) {
    checks.push_back({fail, "jobs",
                      concat("the scheduler is of an older version than this zero, ", version()),
                      "zero hatch-install, or restart it from the new binary"});
  }
  for (const cron::Job& job : health.failing) checks.push_back(examine_failing_job(job));
  if (checks.empty())
    checks.push_back({pass, "jobs", concat(health.active, " active, ", health.paused, " paused")});
  if (health.active > 0 && !upkeep::Retention(setup.settings).is_set())
    checks.push_back(
        {note, "retention", "sessions and run history are kept for ever", upkeep::retention_advice});
  return checks;
}

/// With no login there may be no manager to ask, which is no fault of a host that has no services.
Checks examine_services(const setup::Setup& setup) {
  const auto has_units = [](const Installation& installation) {
    std::error_code absent;
    return std::filesystem::exists(installation.unit_path(scheduler), absent);
  };
  const Installation own({false}, setup, HostPrograms::usual_timeout);
  const Installation system({true}, setup, HostPrograms::usual_timeout);
  Checks checks;
  try {
    checks = own.verify();
  } catch (const Error& error) {
    if (has_units(own) || !has_units(system))
      return {{has_units(own) ? fail : note, "services", error.what(), "run this from a login of that user"}};
  }
  if (checks.empty() && has_units(system)) checks = system.verify();
  return checks.empty() ? Checks{{note, "services", "not installed", "zero hatch-install"}} : checks;
}

Checks examine_tasks(const setup::Setup& setup) {
  const Path directory = gateway::directory_of(setup.environment);
  const size_t lost = gateway::backlog_in(directory).undelivered;
  if (lost == 0) return {};
  return {{note, "gateway", concat(count_of(lost, "result"), " never reached the gateway"),
           concat("see ", directory / "results/undelivered")}};
}

}  // namespace

Checks examine(const setup::Setup& setup, bool live) {
  struct Part {
    const char* name;
    std::function<Checks(const setup::Setup&)> examine;
    const char* fix;  ///< for an Error that it throws
  };
  const Part parts[]{
      {"config", examine_grants, "correct that setting; see zero-config(5)"},
      {"provider", examine_provider, "store a key with zero credential set PROVIDER; see zero providers"},
      {"credential", [&](const setup::Setup& same) { return examine_credentials(same, live); },
       "see zero credential check"},
      {"tls", examine_tls, "install ca-certificates, or point SSL_CERT_FILE at a bundle"},
      {"sandbox", examine_sandbox, "agents get no shell until this host allows one; see zero sandbox status"},
      {"store", examine_store, "make it a directory of this user's, or set XDG_DATA_HOME"},
      {"hooks", examine_hooks, "see zero hooks list"},
      {"jobs", examine_jobs, "see zero cron list"},
      {"services", examine_services, "see zero hatch-install --verify"},
      {"gateway", examine_tasks, "see zero gateway status"},
  };
  Checks checks;
  for (const Part& part : parts) {
    try {
      std::ranges::move(part.examine(setup), std::back_inserter(checks));
    } catch (const Error& error) {
      checks.push_back({fail, part.name, error.what(), part.fix});
    }
  }
  return checks;
}

}  // namespace zero::service
