#pragma once

#include "service/installation.hpp"

namespace zero::service {

struct InstallOptions {
  ServiceScope scope;
  bool uses_systemd = true;
  bool with_daemon = false;
  bool starts = true;
  bool force = false;
  bool dry_run = false;
  Duration timeout = 2min;                ///< for the services to be seen at work
  std::optional<Duration> drain_timeout;  ///< for running jobs to finish; by default, their own timeouts
};

/// Each prints what it does. All queries come first, so nothing is changed if one fails. It is an Error
/// unless the services end up as requested and are seen to be running.
void install(const InstallOptions& options, const setup::Setup& setup);
void uninstall(const InstallOptions& options, const setup::Setup& setup);

}  // namespace zero::service
