#include "service/installer.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/backoff.hpp"
#include "base/error.hpp"
#include "credential/inventory.hpp"
#include "cron/drain.hpp"
#include "cron/health.hpp"
#include "daemon/client.hpp"
#include "gateway/status.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"
#include "service/credential_check.hpp"
#include "service/withholding.hpp"
#include "upkeep/retention.hpp"

namespace zero::service {
namespace {

void write_unit(const Path& path, std::string_view text) {
  os::make_private_directory(path.parent_path());
  os::write_public_file(path, text);
}

class Installer {
 public:
  Installer(const InstallOptions& options, const setup::Setup& setup)
      : options_(options),
        setup_(setup),
        found_(options.scope, setup, std::min(options.timeout, HostPrograms::usual_timeout)),
        definition_{std::filesystem::canonical(os::own_program()), service_environment(setup),
                    options.scope.system, options.scope.user},
        units_(may_have_units() ? found_.units() : std::vector<InstalledUnit>()) {
    if (options.scope.system && units_.empty())
      throw Error(Exit::setup, "--system needs systemd, and it is not running here");
  }

  void install() {
    options_.uses_systemd && !units_.empty() ? install_units() : install_block();
    warn_of_lost_credentials();
    if (steps_ > 0 && !upkeep::Retention(setup_.settings).is_set())
      say(concat("nothing is ever deleted; to bound sessions and run history, ", upkeep::retention_advice,
                 "\n"));
    if (options_.starts && !options_.dry_run) await_services();
    conclude();
  }

  void uninstall() {
    const Crontab crontab =
        units_.empty() ? read_crontab(found_.host, "").value_or(Crontab()) : found_.crontab_if_any();
    for (const InstalledUnit& unit : units_) {
      if (!options_.uses_systemd) break;
      if (unit.is_foreign())
        faults_.push_back(concat("kept ", unit.service.unit, ", which zero hatch-install did not write"));
      if (unit.is_foreign() || !unit.text) continue;
      systemctl({"disable", "--now", unit.service.unit});
      step(concat("remove ", unit.path), [&] { remove_file(unit.path); });
      systemctl({"daemon-reload"});
    }
    remove_block(crontab);
    if (has_line_for(bridge, crontab.block)) dismiss_bridge();
    if (has_line_for(daemon_service, crontab.block)) dismiss_daemon();
    if (steps_ == 0 && faults_.empty()) say("nothing to remove\n");
    conclude();
  }

 private:
  /// Outside a login session there is no user manager to ask, which is the case that --no-service is for.
  bool may_have_units() const {
    std::error_code absent;
    const auto has_file = [&](const ServiceName& service) {
      return std::filesystem::exists(found_.unit_path(service), absent);
    };
    return options_.uses_systemd || !setup_.environment.get("XDG_RUNTIME_DIR").empty() ||
           std::ranges::any_of(services, has_file);
  }

  /// An installed bridge stays installed, since it may have a token that only its own environment gives.
  bool is_wanted(const ServiceName& service, bool is_installed) const {
    if (&service == &daemon_service) return is_installed || options_.with_daemon;
    if (&service == &scheduler || is_installed || found_.has_gateway_credential()) return true;
    say("no bridge, since there is no gateway token; to have one, run zero credential set gateway and then "
        "this again\n");
    return false;
  }

  void install_units() {
    std::vector<std::pair<const InstalledUnit&, std::string>> planned;
    for (const InstalledUnit& unit : units_) {
      if (is_wanted(unit.service, unit.text.has_value()))
        planned.emplace_back(unit, definition_.unit_for(unit.service));
    }
    const Crontab crontab = found_.crontab_if_any();
    for (const auto& [unit, text] : planned) install_unit(unit, text);
    if (faults_.empty()) remove_block(crontab);
    if (!options_.scope.system && !found_.systemd.lingers()) enable_linger();
  }

  void install_unit(const InstalledUnit& unit, const std::string& text) {
    const std::string name = unit.service.unit;
    const bool changed = unit.text != text;
    if (changed && (unit.text || options_.dry_run)) show_diff(unit.path, unit.text.value_or(""), text);
    if (unit.is_foreign() && !options_.force)
      return faults_.push_back(
          concat("kept ", name, ", which zero hatch-install did not write; --force replaces it"));
    const bool restarts = options_.starts && (changed || found_.health_of_unit(unit.service, began_).kind !=
                                                             ServiceHealth::Kind::working);
    const bool stops = restarts && !unit.state.is_at_rest();
    if (stops) stop(unit);
    try {
      if (changed) step(concat("write ", unit.path), [&] { write_unit(unit.path, text); });
      if (changed || restarts) systemctl({"daemon-reload"});
      if (changed || !unit.state.enabled) systemctl({"enable", name});
      if (restarts) start(unit);
    } catch (const Error& error) {
      if (!stops) throw;
      throw Error(error.exit(),
                  concat(error.what(), "; ", name, " was stopped and is not running; start it with: ",
                         found_.systemd.spelled({"start", name})));
    }
    if (changed && !restarts && unit.state.is_active())
      setup_.warn(concat(name, " runs as it was until you run: ", found_.systemd.spelled({"restart", name})));
    awaited_.push_back({unit.service, true, stops});
  }

  /// The bridge resumes interrupted tasks, but a job's slot never fires again, so running jobs may finish
  /// first.
  void stop(const InstalledUnit& unit) {
    std::optional<cron::Drain> drain;
    if (&unit.service == &scheduler && !options_.dry_run) {
      drain.emplace(setup_.environment, options_.drain_timeout,
                    [&](const std::string& job) { say(concat("waiting for job ", job, " to finish\n")); });
    }
    systemctl({"stop", unit.service.unit});
  }

  void start(const InstalledUnit& unit) {
    if (&unit.service == &bridge) dismiss_bridge();
    if (&unit.service == &daemon_service) dismiss_daemon();
    if (&unit.service == &scheduler && !options_.dry_run && cron::health(setup_.environment).scheduler_is_up)
      throw Error(Exit::try_later, "a `zero cron run` is up outside this unit; stop it, and run this again");
    if (unit.state.active == "failed") systemctl({"reset-failed", unit.service.unit});
    systemctl({"start", unit.service.unit});
  }

  void enable_linger() {
    try {
      step("loginctl enable-linger", [&] { found_.systemd.enable_linger(); });
    } catch (const Error& error) {
      setup_.warn(
          concat("the services will stop when you log out, until root runs loginctl enable-linger for you: ",
                 error.what()));
    }
  }

  void install_block() {
    const std::optional<Crontab> crontab = read_crontab(found_.host, "");
    if (!crontab)
      throw Error(Exit::setup,
                  "there is no crontab program; install cron, or have your own supervisor keep `zero cron "
                  "run` and `zero gateway run` up");
    std::string lines;
    for (const ServiceName& service : services) {
      const bool has_unit = std::ranges::any_of(units_, [&](const InstalledUnit& unit) {
        return &unit.service == &service && (unit.text || !unit.state.is_at_rest());
      });
      if (has_unit) {
        say(concat("the ", service.name, " is left to ", service.unit, ", which is installed\n"));
      } else if (is_wanted(service, has_line_for(service, crontab->block))) {
        lines += definition_.crontab_line_for(service);
      } else {
        continue;
      }
      awaited_.push_back({service, has_unit});
    }
    if (lines.empty()) return remove_block(*crontab);
    write_block(*crontab, Crontab::marked(version_comment() + lines));
  }

  void write_block(const Crontab& crontab, const std::string& block) {
    if (!options_.dry_run) os::make_private_directory(bridge_log(setup_.environment).parent_path());
    const bool changed = block != crontab.block;
    if (changed && (!crontab.block.empty() || options_.dry_run))
      show_diff("the crontab", crontab.block, block);
    if (changed)
      step("write the block in the crontab", [&] { write_crontab(found_.host, "", crontab.with(block)); });
    if (!changed) last_tick_counts_since_ -= 65s;
    if (options_.starts && changed && has_line_for(daemon_service, block)) dismiss_daemon();
    if (!options_.starts || !has_line_for(bridge, block)) return;
    if (changed || found_.health_under_cron(bridge, began_).kind != ServiceHealth::Kind::working)
      dismiss_bridge();
  }

  void remove_block(const Crontab& crontab) {
    if (!crontab.block.empty())
      step("remove the block from the crontab",
           [&] { write_crontab(found_.host, options_.scope.user, crontab.with("")); });
  }

  void dismiss_bridge() {
    const Path directory = gateway::directory_of(setup_.environment);
    if (gateway::read_status(directory).state != gateway::ObservedStatus::State::down)
      step("stop the bridge that is running", [&] { gateway::dismiss(directory); });
  }

  /// Its runs are resumed by the one that takes its place.
  void dismiss_daemon() {
    if (daemon::Places(setup_.environment).is_served())
      step("stop the daemon that is running", [&] { daemon::stop_daemon(setup_.environment); });
  }

  void warn_of_lost_credentials() const {
    bool has_provider = false;
    for (const CredentialReport& report : inspect_credentials(setup_, "", credential::Commands::assumed)) {
      has_provider |= report.name != "gateway" && report.fault.empty();
      if (report.fault.empty() && report.finding.decisive() &&
          report.under_systemd != OtherEnvironment::same) {
        setup_.warn(concat("the services are not given this shell's ",
                           report.finding.decisive()->source.label, "; store it with: zero credential set ",
                           report.name));
      }
    }
    if (!has_provider)
      setup_.warn("no provider's key was found, and jobs and tasks need one; see zero credential set");
  }

  struct Awaited {
    const ServiceName& service;
    bool is_unit;
    bool was_stopped = false;
  };

  void await_services() {
    const os::Deadline deadline = os::Deadline::after(options_.timeout);
    if (!std::ranges::all_of(awaited_, &Awaited::is_unit))
      say("waiting for cron, which runs once a minute\n");
    for (const auto& [service, is_unit, was_stopped] : awaited_) {
      const os::Time since = &service == &scheduler ? last_tick_counts_since_ : began_;
      ServiceHealth health{};
      for (Backoff backoff{40ms, 500ms};; os::sleep_for(backoff.next())) {
        health = is_unit ? found_.health_of_unit(service, since) : found_.health_under_cron(service, since);
        if (health.kind != ServiceHealth::Kind::not_yet || deadline.passed()) break;
      }
      const std::string news =
          concat("the ", service.name,
                 was_stopped && health.kind != ServiceHealth::Kind::working ? " was stopped, and" : "",
                 " is ", health.detail);
      if (health.kind == ServiceHealth::Kind::working) {
        say(news + "\n");
      } else {
        faults_.push_back(
            is_unit ? concat(news, "; to try again: ", found_.systemd.spelled({"restart", service.unit}))
                    : news);
      }
    }
  }

  void show_diff(const std::string& what, std::string_view before, std::string_view after) {
    // Another user's key command must not run as us, so its output can't be known and searched for.
    const bool runs = options_.scope.user.empty() && !before.empty();
    if (!credentials_ || (runs && !commands_ran_)) {
      credentials_ = credential::read_all(setup_.settings, setup_.environment,
                                          runs ? credential::Commands::run : credential::Commands::assumed);
      credentials_->register_in(setup_.masker);
      commands_ran_ = runs;
    }
    using State = credential::Candidate::State;
    const credential::Candidate* winner = credentials_->decisive();
    const bool blind =
        std::ranges::count(credentials_->candidates, State::refused, &credential::Candidate::state) > 0 ||
        (winner && winner->state == State::not_run && !before.empty());
    say(blind ? concat("the changes to ", what,
                       " are withheld, since a credential could not be read; see zero credential check\n")
              : concat("changes to ", what, ":\n",
                       masked_diff(before, after, {credentials_->secrets(), setup_.masker})));
  }

  static void remove_file(const Path& path) {
    if (::remove(path.c_str()) != 0) throw SystemError(concat("cannot remove ", path));
  }

  void systemctl(const Strings& words) {
    step(found_.systemd.spelled(words), [&] { found_.systemd.systemctl(words); });
  }

  void step(const std::string& description, const std::function<void()>& action) {
    ++steps_;
    say(concat(options_.dry_run ? "would: " : "", description, "\n"));
    if (!options_.dry_run) action();
  }

  void say(const std::string& text) const { os::print(setup_.masker.mask(text)); }

  void conclude() const {
    if (!faults_.empty()) throw Error(join(faults_, "; "));
  }

  const InstallOptions& options_;
  const setup::Setup& setup_;
  const os::Time began_ = os::now();
  os::Time last_tick_counts_since_ = began_;
  Installation found_;
  Definition definition_;
  std::vector<InstalledUnit> units_;
  std::optional<credential::Resolution> credentials_;
  bool commands_ran_ = false;
  std::vector<Awaited> awaited_;
  Strings faults_;
  size_t steps_ = 0;
};

}  // namespace

void install(const InstallOptions& options, const setup::Setup& setup) {
  Installer(options, setup).install();
}

void uninstall(const InstallOptions& options, const setup::Setup& setup) {
  Installer(options, setup).uninstall();
}

}  // namespace zero::service
