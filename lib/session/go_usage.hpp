#pragma once

#include "config/settings.hpp"
#include "session/store.hpp"
#include "usage/entry.hpp"
#include "usage/ledger.hpp"

namespace zero::session {

/// The Go program kept no ledger, so what it spent is only in its sessions. This gives the requests of one,
/// at today's prices, or none if the session is ours. Each request's id is that of its record, with a colon.
std::vector<usage::LedgerEntry> go_usage(const Store& store, const std::string& id,
                                         const config::Settings& settings, Strings& damage);

/// Copies them to the ledger, so that they outlive the session. Doing it twice adds nothing.
void save_go_usage(const Store& store, const std::string& id, const config::Settings& settings,
                   const usage::Ledger& ledger);

}  // namespace zero::session
