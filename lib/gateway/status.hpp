#pragma once

#include <optional>

#include "base/path.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"
#include "os/lock.hpp"

// How a bridge shows itself to other processes, and how they reach it.
namespace zero::gateway {

/// $DATA/gateway. It is an Error (Exit::setup) if there is no home.
Path folder_of(const os::Environment& environment);

/// It holds no text of the gateway's.
struct Status {
  int64_t pid = 0;
  bool connected = false;
  std::string gateway;
  std::string token_source;
  std::string error;  ///< why it is not connected, or why it ended
  os::Time written;
  std::optional<os::Time> last_ok;
  Duration backoff{};
};

/// The right to be the one bridge of a folder.
class Presence {
 public:
  /// It is an Error (Exit::try_later) if another has it.
  explicit Presence(Path folder);

  /// Whether `status` says something new, or the status file is getting old.
  bool is_outdated(const Status& status) const;
  /// Writes the status file, if that is outdated.
  void publish(const Status& status);
  /// Becomes readable when another process has asked this bridge to stop.
  int dismissal_fd() const { return dismissal_.get(); }

 private:
  Path folder_;
  os::Lock lock_;
  os::Fd dismissal_;
  Status published_;
  os::Deadline refresh_ = os::Deadline::after(0ms);
};

struct Sighting {
  enum class State { connected, down, disconnected };

  State state;
  Status status;  ///< when it is down, the last that it wrote

  std::string describe() const;
};

/// Only reads.
Sighting look_at(const Path& folder);
/// Asks the bridge to stop, if there is one, and waits until it has. No process id is involved, so none can
/// be mistaken for another.
void dismiss(const Path& folder);

}  // namespace zero::gateway
