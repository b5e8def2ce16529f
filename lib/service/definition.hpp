#pragma once

#include <array>

#include "setup/setup.hpp"

// What is installed, as text.
namespace zero::service {

struct ServiceName {
  std::string_view name;
  const char* unit;
  std::string_view command;  ///< that stays in the foreground
  std::string_view tick;     ///< that a line of the crontab runs
};

inline constexpr std::array services{
    ServiceName{"scheduler", "zero-cron.service", "cron run", "cron run"},
    ServiceName{"bridge", "zero-gateway.service", "gateway run", "gateway run"},
    ServiceName{"daemon", "zero-daemon.service", "daemon start --foreground", "daemon start"}};
inline constexpr const ServiceName& scheduler = services[0];
inline constexpr const ServiceName& bridge = services[1];
inline constexpr const ServiceName& daemon_service = services[2];

/// The variables that the services are given: where things are, and how the bridge is tuned. None is a
/// secret.
os::Environment service_environment(const setup::Setup& setup);

struct Definition {
  Path program;
  os::Environment environment;
  bool system = false;
  std::string user;  ///< for a system unit; empty for root

  // Each is an Error (Exit::setup) if a path or value has a character that can't be written there.
  std::string unit_for(const ServiceName& service) const;
  std::string crontab_line_for(const ServiceName& service) const;
};

/// Changes with each version, so that an install after an upgrade restarts what runs.
std::string version_comment();
bool is_our_unit(std::string_view text);
/// Whether our block in the crontab runs the service.
bool has_line_for(const ServiceName& service, std::string_view block);
/// Where a bridge that cron started writes its log.
Path bridge_log(const os::Environment& environment);

}  // namespace zero::service
