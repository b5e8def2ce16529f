#pragma once

#include "base/path.hpp"
#include "service/host.hpp"

namespace zero::service {

struct UnitState {
  std::string active;  ///< an ActiveState that systemd documents
  int64_t pid = 0;
  bool enabled = false;
  Path file;  ///< empty if systemd knows none

  bool is_active() const { return active == "active" || active == "reloading" || active == "refreshing"; }
  bool is_at_rest() const { return active == "inactive" || active == "failed"; }
};

/// From the output of `systemctl show`. Whatever is not plainly an answer is an Error that quotes none of it.
UnitState read_unit_state(std::string_view properties);

/// The one caller of systemctl and loginctl. The manager is known, absent or unknown, and a question that
/// finds it unknown throws an Error (Exit::setup).
class Systemd {
 public:
  Systemd(const HostPrograms& host, bool system) : host_(host), scope_(system ? "--system" : "--user") {}

  bool is_absent() const;
  UnitState state_of(const std::string& unit) const;
  void systemctl(const Strings& words) const;
  /// As the user would type it.
  std::string spelled(const Strings& words) const;

  /// Whether our user's manager outlives their logins.
  bool lingers() const;
  void enable_linger() const;

 private:
  Strings command(const Strings& words) const;
  [[noreturn]] void throw_unknown(const std::string& reason) const;

  const HostPrograms& host_;
  std::string scope_;
};

}  // namespace zero::service
