#include "service/systemd.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"

namespace zero::service {
namespace {

constexpr int64_t highest_pid = 4'194'304;
constexpr std::string_view active_states[]{"active",     "reloading",    "inactive",    "failed",
                                           "activating", "deactivating", "maintenance", "refreshing"};

std::string_view only_value_of(std::string_view properties, std::string_view name) {
  std::optional<std::string_view> value;
  while (!properties.empty()) {
    const std::string_view line = chomp(take_line(properties));
    if (!line.starts_with(concat(name, "="))) continue;
    if (value) throw Error(concat("gave ", name, " twice"));
    value = line.substr(name.size() + 1);
  }
  if (!value) throw Error(concat("gave no ", name));
  return *value;
}

}  // namespace

UnitState read_unit_state(std::string_view properties) {
  const std::string_view active = only_value_of(properties, "ActiveState");
  if (std::ranges::count(active_states, active) == 0)
    throw Error("gave an ActiveState that systemd doesn't document");
  const std::optional<int64_t> pid = parse_count(only_value_of(properties, "MainPID"));
  if (!pid || *pid > highest_pid) throw Error("gave a MainPID that is no process id");
  return {std::string(active), *pid, only_value_of(properties, "UnitFileState") == "enabled",
          only_value_of(properties, "FragmentPath")};
}

bool Systemd::is_absent() const {
  const std::optional<os::Captured> said = host_.run(command({"is-system-running"}));
  if (said && !said->status) throw_unknown(said->complaint());
  return !said || trim(said->out) == "offline";
}

UnitState Systemd::state_of(const std::string& unit) const {
  const std::optional<os::Captured> said =
      host_.run(command({"show", "--property=ActiveState,MainPID,UnitFileState,FragmentPath", unit}));
  if (!said || said->status != 0) throw_unknown(said ? said->complaint() : "has gone");
  try {
    return read_unit_state(said->out);
  } catch (const Error& error) {
    throw_unknown(concat(error.what(), " for ", unit));
  }
}

void Systemd::systemctl(const Strings& words) const {
  host_.require(command(words));
}

std::string Systemd::spelled(const Strings& words) const {
  return concat("systemctl ", scope_ == "--user" ? "--user " : "", join(words, " "));
}

bool Systemd::lingers() const {
  const std::optional<os::Captured> said =
      host_.run({"loginctl", "--no-ask-password", "show-user", concat(geteuid()), "--property=Linger"});
  return said && said->status == 0 && trim(said->out) == "Linger=yes";
}

void Systemd::enable_linger() const {
  host_.require({"loginctl", "--no-ask-password", "enable-linger", concat(geteuid())});
}

Strings Systemd::command(const Strings& words) const {
  Strings all{"systemctl", scope_, "--no-ask-password"};
  all.insert(all.end(), words.begin(), words.end());
  return all;
}

void Systemd::throw_unknown(const std::string& reason) const {
  const bool lacks_session = scope_ == "--user" && contains(reason, " bus");
  throw Error(Exit::setup,
              concat("the state of systemd is unknown: systemctl ", reason,
                     lacks_session ? "; log in as this user, or use --system or --no-service" : ""));
}

}  // namespace zero::service
