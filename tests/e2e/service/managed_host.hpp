#pragma once

#include "support/gateway_server.hpp"

namespace zero::test {

/// An Outpost with stand-ins for systemctl, loginctl and crontab. Units that are started do run.
class ManagedHost : public Outpost {
 public:
  ManagedHost();

  const Path units = home / ".config/systemd/user";
  const Path crontab = root / "manager/crontab";

  Result install(Strings flags = {}) const;
  /// Makes systemctl run this shell code first, with its verb in $1 and its unit in $unit.
  void quirk(const std::string& script) const { write(root / "manager/quirk", script); }
  void remove_systemd() const { quirk("echo offline; exit 1"); }
  /// The calls that change something, since the last time of asking.
  Strings take_orders() const;

 private:
  std::unique_ptr<Background> manager_;
};

}  // namespace zero::test
