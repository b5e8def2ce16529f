#pragma once

#include "config/settings.hpp"
#include "session/store.hpp"
#include "usage/entry.hpp"

namespace zero::session {

/// The Go program kept no ledger, so what it spent is only in its sessions. This gives the requests of one,
/// at today's prices.
std::vector<usage::Entry> go_usage(const Store& store, const Summary& session,
                                   const config::Settings& settings, Strings& damage);

}  // namespace zero::session
