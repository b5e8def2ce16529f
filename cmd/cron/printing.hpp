#pragma once

#include "cron/firing.hpp"
#include "cron/store.hpp"
#include "mask/masker.hpp"
#include "options.hpp"

namespace zero::cmd::cron_verbs {

/// A prompt or a command may hold a secret, so whatever shows a job goes through here.
class Printer {
 public:
  Printer(const Arguments& arguments, const os::Environment& environment);

  const mask::Masker& masker() const { return masker_; }
  /// The JSON with --json, and else the text.
  void print(Json json, std::string_view text) const;

 private:
  bool as_json_;
  mask::Masker masker_;
};

void print_warning(const std::string& message);

/// "2026-12-31T09:00:00+01:00", in the job's zone.
std::string next_run_of(const cron::Job& job, const os::Environment& environment);
/// The stored job, and whether it is running.
Json job_and_state(const cron::JobStore& store, const cron::Job& job);

/// Prints the answer of a run that a person has started, and gives or throws its status.
Exit report_firing(const cron::Firing& firing);

}  // namespace zero::cmd::cron_verbs
