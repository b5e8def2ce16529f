#pragma once

#include "attach/memory.hpp"
#include "child/exec.hpp"
#include "cron/job.hpp"

namespace zero::cron {

/// What the agent of one run is given, beside the job's own flags.
struct AgentTask {
  std::string input;
  bool is_untrusted = false;
  std::optional<attach::Memory> memory;
  /// These take the place of the job's flags and its prompt, to go on with a session after an approval.
  std::optional<child::Flags> resumed;
};

struct AgentResult : child::RunSummary {
  bool has_acted = false;  ///< it has called a tool, or answered
  bool has_nothing_to_report = false;
  /// As the agent left it. It becomes the job's only once the answer has been delivered.
  std::optional<attach::Memory> memory;
};

/// Runs it, with the job's retries. `record` is kept up to date before each event is handed on.
AgentResult run_agent(const Job& job, const AgentTask& task, const os::Environment& environment,
                      RunRecord& record, const child::EventHandler& on_event);

}  // namespace zero::cron
