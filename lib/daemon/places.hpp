#pragma once

#include "base/path.hpp"
#include "os/environment.hpp"

namespace zero::daemon {

/// The daemon's files. Those that count are beside its queue, so that one daemon serves each queue and a
/// client finds it with or without a login session.
struct Places {
  /// With no home directory, that is an Error with Exit::setup.
  explicit Places(const os::Environment& environment);

  Path data;       ///< $DATA
  Path directory;  ///< $DATA/daemon
  Path runtime;    ///< where the Go program had its socket, and where its clients look

  Path socket() const { return directory / "daemon.sock"; }
  Path lock() const { return directory / "daemon.lock"; }
  Path log() const { return directory / "daemon.log"; }
  Path queue() const { return directory / "queue.jsonl"; }
  bool is_served() const;
};

/// Whether it may name a run or a link.
bool is_name(std::string_view text);
constexpr const char* any_name = "up to 128 letters, digits, '.', '_' and '-', with no '.' or '-' first";

}  // namespace zero::daemon
