#pragma once

#include "daemon/service.hpp"

namespace zero::daemon {

struct ServerOptions {
  size_t workers = 4;
  std::optional<RemoteAccess> remote;
  ArgumentReader read_arguments;
  child::ExecFunction exec;
};

/// Serves until a client or SIGTERM stops it. If another daemon is up, that is an Error with Exit::try_later.
void serve(const ServerOptions& options, os::Environment environment);

}  // namespace zero::daemon
