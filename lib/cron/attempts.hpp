#pragma once

#include <functional>

#include "child/exec.hpp"
#include "cron/job.hpp"

namespace zero::cron {

/// Runs the job's agent on its prompt, with `input` as what was piped in. After exit 75 it waits and resumes
/// the session, as often as the job allows. The job's timeout, and its --max-cost and --max-tokens, are for
/// all attempts together.
///
/// `record` gets the session, the attempts and the spend as they become known, before `on_event` is called.
child::Summary run_agent(const Job& job, const os::Environment& environment, const std::string& input,
                         Record& record, const std::function<void(const Json&)>& on_event);

}  // namespace zero::cron
