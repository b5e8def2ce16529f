#pragma once

#include "cron/firing.hpp"

// Carries out a job's claim: its commands, its agent and its record. The caller holds the job's run lock.
namespace zero::cron {

Firing perform_run(const JobStore& store, Job job, const os::Environment& environment, const Trigger& given);
/// Finishes a claim whose process has died. Throws an Error if the claim can't be cleared.
void finish_killed_run(const JobStore& store, Job job, const os::Environment& environment);
/// Reports a run whose claim could not be stored.
void give_up_run(const JobStore& store, Job job, const os::Environment& environment, const Error& error);

}  // namespace zero::cron
