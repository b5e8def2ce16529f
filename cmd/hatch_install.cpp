#include "checks.hpp"
#include "command.hpp"
#include "os/stdio.hpp"
#include "service/installer.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr Option hatch_install_options[]{
  {"system",     0, "",         "system units, in /etc/systemd/system"},
  {"user",       0, "NAME",     "with --system: run them as this user, with their config"},
  {"no-service", 0, "",         "use the crontab, also where there is systemd"},
  {"daemon",     0, "",         "keep zero daemon running too"},
  {"no-start",   0, "",         "install, but start nothing and wait for nothing"},
  {"force",      0, "",         "replace a unit that this command did not write"},
  {"dry-run",    0, "",         "show what would be done"},
  {"timeout",    0, "DURATION", "how long to wait for the services to start (default 2m)"},
  {"verify",     0, "",         "only check what is installed"},
  {"json",       0, "",         "with --verify: print JSON"},
  {"uninstall",  0, "",         "stop and remove them; jobs, tasks and credentials stay"},
};

constexpr NamePair hatch_install_conflicts[]{
  {"verify", "uninstall"}, {"verify", "no-service"}, {"verify", "no-start"}, {"verify", "force"}, {"verify", "dry-run"},
  {"uninstall", "no-start"}, {"uninstall", "force"}, {"system", "no-service"}, {"no-service", "force"},
  {"verify", "daemon"}, {"uninstall", "daemon"},
};
constexpr NamePair hatch_install_prerequisites[]{{"user", "system"}, {"json", "verify"}};
// clang-format on

service::InstallOptions install_options_given(const Arguments& arguments) {
  if (arguments.value("user") == "") throw Error(Exit::usage, "--user takes the name of a user");
  if (arguments.duration("timeout") == 0ms) throw Error(Exit::usage, "--timeout must be more than 0");
  return {.scope = {arguments.has("system"), arguments.value("user").value_or("")},
          .uses_systemd = !arguments.has("no-service"),
          .with_daemon = arguments.has("daemon"),
          .starts = !arguments.has("no-start"),
          .force = arguments.has("force"),
          .dry_run = arguments.has("dry-run"),
          .timeout = arguments.duration("timeout").value_or(service::InstallOptions().timeout),
          .drain_timeout = arguments.duration("timeout")};
}

Exit verify(const service::InstallOptions& options, const setup::Setup& setup, bool as_json) {
  service::Checks checks = service::Installation(options.scope, setup, options.timeout).verify();
  if (checks.empty())
    checks = {{service::CheckResult::Result::fail, "services", "not installed", "zero hatch-install"}};
  return print_checks(checks, as_json, setup.masker);
}

Exit hatch_install(const Arguments& arguments, const os::Environment& callers) {
  const service::InstallOptions options = install_options_given(arguments);
  const os::Environment environment = service::environment_of(options.scope, callers);
  mask::Masker masker;
  try {
    // The services belong to no project.
    const setup::Setup setup("/", false, environment, masker, [&](const std::string& message) {
      os::print_note("zero: " + masker.mask(message));
    });
    if (arguments.has("verify")) return verify(options, setup, arguments.has("json"));
    arguments.has("uninstall") ? service::uninstall(options, setup) : service::install(options, setup);
    return Exit::done;
  } catch (const Error& error) {
    throw Error(error.exit(), masker.mask(error.what()));
  }
}

}  // namespace

extern const Command hatch_install_command{
    .name = "hatch-install",
    .summary = "keep the scheduler and the bridge running on this host",
    .syntax =
        {.usage = "hatch-install [OPTION...]",
         .description =
             R"(Installs systemd user units for the scheduler and, if there is a gateway token, for the bridge. With no
systemd it keeps a marked block in your crontab. No secret goes into either. Run it again after an
upgrade; it lets running jobs finish first. If nothing has changed, it changes nothing.

Exit status: 0 the services are running (or --no-start), 1 not running, or a unit was kept that isn't ours,
2 wrong usage, 3 the state of systemd or the crontab is unknown, and nothing was changed, 75 a job
or a service that was started by hand is in the way.)",
         .options = hatch_install_options,
         .examples = R"(zero credential set anthropic && zero credential set gateway && zero hatch-install
sudo zero hatch-install --system --user agent
zero hatch-install --verify)",
         .conflicts = hatch_install_conflicts,
         .prerequisites = hatch_install_prerequisites},
    .run = hatch_install,
};

}  // namespace zero::cmd
