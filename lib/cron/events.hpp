#pragma once

#include "cron/store.hpp"

// An event is queued by the one write of its job that counts it, and taken by the write that claims its run.
// Its payload is a file that is stored first, and removed once a run has dealt with it.
namespace zero::cron {

constexpr size_t max_payload_size = 16 * MiB;

/// Returns the event's number once it is on disk. Returns nothing if an event with this `key`, unless that is
/// empty, has been queued before.
std::optional<int64_t> enqueue(const JobStore& store, const std::string& id, std::string_view payload,
                               const std::string& key);

Path payload_file(const JobStore& store, const std::string& id, int64_t event);

/// Moves the queue on after the run of an event, or else leaves the event at its head for a later try.
/// `agent_has_acted` forbids that.
void settle_event(Job& job, const RunRecord& record, bool agent_has_acted);

}  // namespace zero::cron
