#include "service/definition.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "base/version.hpp"
#include "credential/variables.hpp"
#include "gateway/bridge.hpp"
#include "gateway/status.hpp"

namespace zero::service {
namespace {

constexpr std::string_view unit_mark =
    "# Written by zero hatch-install, which replaces it. Keep your changes in a drop-in.";

void require_writable(std::string_view what, std::string_view text, std::string_view forbidden,
                      std::string_view where) {
  if (utf8::printable(text) == text && text.find_first_of(concat("\n\t", forbidden)) == npos) return;
  throw Error(Exit::setup, concat(what, " has a character that ", where, " can't take: a control character",
                                  forbidden.empty() ? "" : " or one of ", forbidden));
}

std::string unit_word(std::string_view text) {
  return concat('"', replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "%", "%%"), '"');
}

/// Cron implementations disagree on what a backslash means, so quoting here avoids backslashes.
std::string crontab_word(std::string_view what, std::string_view text) {
  require_writable(what, text, "\\", "a crontab");
  return concat("'", replace_all(replace_all(text, "'", "'\"'\"'"), "%", "'\\%'"), "'");
}

}  // namespace

os::Environment service_environment(const setup::Setup& setup) {
  os::Environment carried = credential::location_variables(setup.environment, setup.settings);
  Strings names = gateway::tuning_variables();
  names.insert(names.end(), {"ZERO_PROVIDER", "SSL_CERT_FILE", "SSL_CERT_DIR", "https_proxy", "HTTPS_PROXY",
                             "http_proxy", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"});
  for (const std::string& name : names) {
    const std::string value = setup.environment.get(name);
    if (!value.empty() && !contains(value, "@"))
      carried.set(name, value);  // what precedes an @ is a password
  }
  os::Environment::Variables safe = carried.all();
  std::erase_if(safe, [&](const auto& variable) { return !setup.masker.find(variable.second).empty(); });
  // Whatever the manager has for these, the services must share this user's config and state.
  safe["HOME"] = setup.directories.home;
  safe["XDG_CONFIG_HOME"] = setup.directories.config.parent_path();
  safe["XDG_DATA_HOME"] = setup.directories.data.parent_path();
  return os::Environment(safe);
}

std::string Definition::unit_for(const ServiceName& service) const {
  require_writable("the path of zero", program.native(), "\"'\\", "systemd");
  std::string variables;
  for (const auto& [name, value] : environment.all()) {
    require_writable(name, value, "", "systemd");
    variables += concat("Environment=", unit_word(concat(name, "=", value)), "\n");
  }
  // A service with no start limit comes back however long its fault lasted. With KillMode=mixed it ends its
  // own agents, and so knows them to be interrupted. By default systemd would stop the whole unit when the
  // kernel kills one of its processes for want of memory.
  return concat(unit_mark, "\n", version_comment(), "[Unit]\nDescription=zero ", service.name, "\n",
                system ? "Wants=network-online.target\nAfter=network-online.target\n" : "",
                "StartLimitIntervalSec=0\n\n[Service]\nType=exec\n",
                user.empty() ? "" : concat("User=", user, "\n"), variables,
                "ExecStart=", unit_word(program.native()), " ", service.command, "\n",
                "KillMode=mixed\nOOMPolicy=continue\n",
                "Restart=always\nRestartSec=10\nRestartPreventExitStatus=75\n\n[Install]\nWantedBy=",
                system ? "multi-user.target\n" : "default.target\n");
}

std::string Definition::crontab_line_for(const ServiceName& service) const {
  std::string line = "* * * * * export";
  for (const auto& [name, value] : environment.all())
    line += concat(" ", name, "=", crontab_word(name, value));
  const std::string zero = crontab_word("the path of zero", program.native());
  if (&service == &scheduler) return concat(line, "; ", zero, " cron run --once >/dev/null\n");
  if (&service == &daemon_service) return concat(line, "; ", zero, " daemon start >/dev/null\n");
  return concat(line, "; ", zero, " gateway status >/dev/null; [ $? != 10 ] || exec ", zero, " gateway run >",
                crontab_word("the log's path", bridge_log(environment).native()), " 2>&1\n");
}

std::string version_comment() {
  return concat("# zero ", version(), "\n");
}

bool is_our_unit(std::string_view text) {
  text = utf8::without_bom(text);
  return chomp(take_line(text)) == unit_mark;
}

bool has_line_for(const ServiceName& service, std::string_view block) {
  return contains(block, concat(" ", service.tick, " "));
}

Path bridge_log(const os::Environment& environment) {
  return gateway::directory_of(environment) / "bridge.log";
}

}  // namespace zero::service
