#pragma once

#include <optional>

#include "base/path.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"
#include "os/lock.hpp"

// How a bridge publishes its status, and how other processes stop it.
namespace zero::gateway {

/// $DATA/gateway. It is an Error (Exit::setup) if there is no home.
Path directory_of(const os::Environment& environment);

/// It holds no text of the gateway's.
struct BridgeStatus {
  int64_t pid = 0;
  bool connected = false;
  std::string gateway;
  std::string token_source;
  std::string error;  ///< why it is not connected, or why it ended
  os::Time written;
  std::optional<os::Time> last_ok;
  Duration backoff{};
};

/// The lock that allows only one bridge for each directory.
class BridgeLock {
 public:
  /// It is an Error (Exit::try_later) if another has it.
  explicit BridgeLock(Path directory);

  /// Whether `status` says something new, or the status file is getting old.
  bool is_outdated(const BridgeStatus& status) const;
  /// Writes the status file, if that is outdated.
  void publish(const BridgeStatus& status);
  /// Becomes readable when another process has asked this bridge to stop.
  int dismissal_fd() const { return dismissal_.get(); }

 private:
  Path directory_;
  os::Lock lock_;
  os::Fd dismissal_;
  BridgeStatus published_;
  os::Deadline refresh_ = os::Deadline::after(0ms);
};

struct ObservedStatus {
  enum class State { connected, down, disconnected };

  State state;
  BridgeStatus status;  ///< when it is down, the last that it wrote

  std::string describe() const;
};

/// Only reads.
ObservedStatus read_status(const Path& directory);
/// Asks the bridge to stop, if there is one, and waits until it has. No process id is involved, so none can
/// be mistaken for another.
void dismiss(const Path& directory);

}  // namespace zero::gateway
