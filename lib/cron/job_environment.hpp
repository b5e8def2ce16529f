#pragma once

#include "cron/alerts.hpp"
#include "cron/job.hpp"
#include "cron/traced_script.hpp"
#include "os/process.hpp"
#include "setup/setup.hpp"

namespace zero::cron {

/// The minimal environment that cron gives: HOME, LOGNAME and PATH.
os::Environment as_under_cron(const os::Environment& environment);

/// The masked result of one of the user's commands.
struct JobCommandResult {
  std::optional<int> status;  ///< nothing if it didn't end by itself, or has a syntax error
  std::string output;
  std::string last_error;                    ///< the last line of its stderr
  std::string complaint;                     ///< "--then exited 1: <last_error>"; empty if it exited 0
  std::optional<TracedScript::Fault> fault;  ///< of a part of it, which `status` may hide
  std::string fault_message;
};

/// Where a job's agent and commands run: its directory, its PATH, and the keys that each may have.
class JobEnvironment {
 public:
  JobEnvironment(const Job& job, os::Environment environment);

  /// Throws if the job's directory is gone or its config is broken, which a condition would mistake for a
  /// "no".
  void check() { setup(); }
  const os::Environment& for_agent() const { return environment_; }

  /// Runs `script` in /bin/sh, outside the sandbox and without our keys, for at most the job's timeout. It
  /// works even when the directory is gone or the config is broken, since someone must be told of that.
  JobCommandResult run(std::string_view flag, const std::string& script, std::string_view input,
                       const RunRecord& record, const std::optional<Alert>& alert = {});

  std::string mask(std::string_view text) const { return masker_.mask(text); }

 private:
  const setup::Setup& setup();
  os::Program command_for(const std::string& script, const RunRecord& record);
  /// Leaves the output unmasked.
  JobCommandResult run_command(std::string_view flag, const os::Program& command, std::string_view input);

  const Job& job_;
  os::Environment environment_;
  mask::Masker masker_;
  std::optional<setup::Setup> setup_;
  std::optional<os::Environment> for_commands_;
};

}  // namespace zero::cron
