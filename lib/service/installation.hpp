#pragma once

#include "os/clock.hpp"
#include "service/check.hpp"
#include "service/crontab.hpp"
#include "service/definition.hpp"
#include "service/systemd.hpp"

namespace zero::service {

/// Whose services are meant.
struct ServiceScope {
  bool system = false;
  std::string user;  ///< whom system units run as; empty for the caller
};

/// The caller's environment, with the home directory of the scope's user.
os::Environment environment_of(const ServiceScope& scope, const os::Environment& callers);

struct InstalledUnit {
  const ServiceName& service;
  Path path;                        ///< where ours belongs
  std::optional<std::string> text;  ///< of the file that is there, or else of the one that systemd has
  UnitState state;

  bool is_foreign() const { return text && !is_our_unit(*text); }
};

/// Whether a service is doing its work.
struct ServiceHealth {
  enum class Kind { working, not_yet, failed };

  Kind kind;
  std::string detail;
};

/// What is installed on this host, and whether it runs. It only reads.
class Installation {
 public:
  Installation(const ServiceScope& whose, const setup::Setup& setup, Duration timeout);

  const ServiceScope scope;
  const HostPrograms host;
  const Systemd systemd;

  Path unit_path(const ServiceName& service) const;
  /// One for each service, or none if systemd is absent.
  std::vector<InstalledUnit> units() const;
  /// Its block is empty if crontab can't be used, for when systemd does the work.
  Crontab crontab_if_any() const;

  /// Ignores what happened before `since`.
  ServiceHealth health_of_unit(const ServiceName& service, os::Time since) const;
  ServiceHealth health_under_cron(const ServiceName& service, os::Time since) const;
  /// Whether a token is present, or was named and refused. Only the bridge can tell whether it works.
  bool has_gateway_credential() const;
  /// None if nothing is installed.
  Checks verify() const;

 private:
  Checks verify_unit(const InstalledUnit& unit) const;

  const setup::Setup& setup_;
};

}  // namespace zero::service
