#pragma once

#include "session/store.hpp"
#include "upkeep/retention.hpp"

namespace zero::upkeep {

/// Removes the oldest sessions, run history and caches until `retention` is met, with a tenth of its size to
/// spare if that was exceeded. It keeps the session `spared`, and those that may yet go on. Returns the size
/// of what is left.
int64_t prune(const Retention& retention, const config::Settings& settings,
              const os::Environment& environment, const std::string& spared);

/// Removes a session that is not running. The Go program recorded spend only in the session, so that is
/// copied to the ledger first.
void remove_session(const Path& data, const std::string& id, const config::Settings& settings);

}  // namespace zero::upkeep
